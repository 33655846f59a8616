check_DATA += declarations.txt
shell_tests += \
	tests/install/examples.sh \
	tests/install/exports.sh \
	tests/install/headers.sh \
	tests/install/manual.sh
EXTRA_DIST += tests/install/from_scratch.sh tests/install/installed.sh tests/install/manual.awk

if FORTRAN
check_PROGRAMS += tests/install/module
tests_install_module_SOURCES = tests/install/module.f90
tests_install_module_LDADD = libsumac_fortran.la libsumac.la
tests/install/module.$(OBJEXT): sumac.mod
CLEANFILES += callbacks.mod
endif

installcheck-local:
	$(AM_TESTS_ENVIRONMENT) PKG_CONFIG_PATH='$(pkgconfigdir)' CFLAGS='$(CFLAGS)' \
		FCFLAGS='$(FCFLAGS)' $(SHELL) $(srcdir)/tests/install/installed.sh \
		'$(bindir)' '$(docdir)' '$(mandir)'
