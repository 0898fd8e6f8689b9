specula_bench(relight app_cli)
