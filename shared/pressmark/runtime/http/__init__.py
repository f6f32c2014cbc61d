"""What every HTTP service does alike: errors, guards, paging, jobs, versions and the contract."""
