from deploy.commands.cli import main

main()
