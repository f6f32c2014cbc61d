from pressmark_cli.main import main

main(prog_name="pressmark")
