specula_bench(place app_survey)
