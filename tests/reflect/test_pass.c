// The reflection pass, through its public API. An argument is a pattern of the tests to run.
#include "reflect/view.h"

int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  open_fixture();
  open_views();
  const int failed = run_mirror_tests() + run_checkerboard_tests() + run_gloss_tests() + run_hit_tests() +
                     run_host_input_tests() + run_view_tests() + run_refusal_tests();
  close_views();
  close_fixture();
  return failed;
}
