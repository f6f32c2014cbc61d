"""Where a service keeps things: records in SQL, and blobs in a folder or in S3."""
