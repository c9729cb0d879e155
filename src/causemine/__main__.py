from causemine.cli.app import main

main()
