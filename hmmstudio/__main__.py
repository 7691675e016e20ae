from hmmstudio.cli import main

main()
