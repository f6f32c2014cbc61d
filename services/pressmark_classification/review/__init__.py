"""The rules of a subscription's review, as functions without storage."""
