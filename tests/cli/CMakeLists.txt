specula_script_tests(cli)
