check_PROGRAMS += \
	tests/loop/code \
	tests/loop/misuse \
	tests/loop/ranges \
	tests/loop/reductions \
	tests/loop/saved_text \
	tests/loop/scans \
	tests/loop/short_loops \
	tests/loop/teams

loop_fixture = tests/loop/fixture.c tests/loop/fixture.h
tests_loop_code_SOURCES = tests/loop/code.c $(loop_fixture)
tests_loop_misuse_SOURCES = tests/loop/misuse.c $(loop_fixture)
tests_loop_ranges_SOURCES = tests/loop/ranges.c $(loop_fixture)
tests_loop_reductions_SOURCES = tests/loop/reductions.c $(loop_fixture) $(exact_reference)
tests_loop_saved_text_SOURCES = tests/loop/saved_text.c $(loop_fixture)
tests_loop_scans_SOURCES = tests/loop/scans.c $(loop_fixture) $(exact_reference)
tests_loop_teams_SOURCES = tests/loop/teams.c $(loop_fixture)
