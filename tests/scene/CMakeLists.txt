specula_tests(scene app_scene)
