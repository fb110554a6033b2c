from stormplan.cli.root import main

main()
