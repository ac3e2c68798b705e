from cbsim.cli import main

main()
