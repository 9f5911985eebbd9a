"""The browser explorer and the command line of infotiles."""
