AC_PREREQ([2.69])
AC_INIT([Sumac], [0.1.0], [], [sumac])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux/m4])
AC_CONFIG_SRCDIR([include/sumac.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
LT_INIT

AC_SEARCH_LIBS([fma], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([clGetPlatformIDs], [OpenCL])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
