from sqlrules.cli import main

main(prog_name="sqlrules")
