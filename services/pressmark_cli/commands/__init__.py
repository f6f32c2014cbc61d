"""The commands. Each imports what it needs when it runs, so that `pressmark --help` stays quick."""
