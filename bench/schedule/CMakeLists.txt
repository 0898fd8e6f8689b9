specula_bench(schedule)
