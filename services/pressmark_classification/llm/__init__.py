"""The second reading in the workers: the ledger of calls, the stage of a job, and subscriptions' books."""
