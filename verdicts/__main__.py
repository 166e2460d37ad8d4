from verdicts.cli import main

main()
