"""One module a command: parse, call, print. Heavy imports wait inside the commands, to keep --help quick."""
