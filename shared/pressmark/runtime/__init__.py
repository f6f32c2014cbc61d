"""What every service needs: settings, errors, records, jobs, blobs and HTTP."""
