"""The work behind the commands that use a suite. It is imported only once one of them runs."""
