# SUMAC_IF_CFLAG(FLAG, [IF-REFUSED])
# Adds FLAG to SUMAC_CFLAGS if the compiler takes it. Clang only warns of a flag that it does not
# know, hence -Werror.
AC_DEFUN([SUMAC_IF_CFLAG],
[AC_MSG_CHECKING([whether $CC takes $1])
sumac_saved_CFLAGS=$CFLAGS
CFLAGS="-Werror $SUMAC_CFLAGS $1"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
  [sumac_takes_flag=yes], [sumac_takes_flag=no])
CFLAGS=$sumac_saved_CFLAGS
AC_MSG_RESULT([$sumac_takes_flag])
AS_IF([test $sumac_takes_flag = yes], [SUMAC_CFLAGS="$SUMAC_CFLAGS $1"], [$2])])

# SUMAC_TRY_CFLAGS(FLAGS)
AC_DEFUN([SUMAC_TRY_CFLAGS],
[for sumac_flag in m4_normalize([$1]); do
  SUMAC_IF_CFLAG([$sumac_flag])
done])

# SUMAC_REQUIRE_CFLAG(FLAG)
AC_DEFUN([SUMAC_REQUIRE_CFLAG],
[SUMAC_IF_CFLAG([$1], [AC_MSG_ERROR([$CC does not take $1; set CC to GCC or Clang])])])

# SUMAC_MISSING(WHAT, DEBIAN-PACKAGE, FEDORA-PACKAGE, SETTING)
AC_DEFUN([SUMAC_MISSING],
[AC_MSG_ERROR([cannot find $1.
Install $2 (Debian, Ubuntu) or $3 (Fedora), or give its folder as $4.])])

# SUMAC_REQUIRE_HEADER(HEADER, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([SUMAC_REQUIRE_HEADER],
[AC_CHECK_HEADER([$1], [], [SUMAC_MISSING([the header $1], [$2], [$3], [CPPFLAGS=-IFOLDER])],
  [AC_INCLUDES_DEFAULT])])

# SUMAC_REQUIRE_LIBRARY(LIBRARY, FUNCTION, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([SUMAC_REQUIRE_LIBRARY],
[AC_SEARCH_LIBS([$2], [$1], [],
  [SUMAC_MISSING([the library lib$1], [$3], [$4], [LDFLAGS=-LFOLDER])])])

# SUMAC_OPTIONAL_LIBRARY(NAME, PURPOSE, HEADER, LIBRARY, FUNCTION, DEBIAN-PACKAGE, FEDORA-PACKAGE)
# Settles with_NAME. If the library is used, defines HAVE_NAME and adds it to LIBS.
AC_DEFUN([SUMAC_OPTIONAL_LIBRARY],
[AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do without $2])], [], [with_$1=auto])
sumac_found=no
AS_IF([test "$with_$1" != no],
  [AC_CHECK_HEADER([$3], [AC_SEARCH_LIBS([$5], [$4], [sumac_found=yes])], [],
    [AC_INCLUDES_DEFAULT])])
AS_IF([test $sumac_found = yes],
  [AC_DEFINE(m4_toupper([HAVE_$1]), [1], [Whether lib$4 is there for $2.])],
  [test "$with_$1" = yes],
  [SUMAC_MISSING([lib$4], [$6], [$7], [CPPFLAGS=-IFOLDER LDFLAGS=-LFOLDER])])
with_$1=$sumac_found])

# SUMAC_CHECK_FORTRAN
# Settles enable_fortran. The compiler must know Fortran 2003, and link what the C compiler makes
# with CFLAGS, which may ask for a sanitizer.
AC_DEFUN([SUMAC_CHECK_FORTRAN],
[sumac_has_fortran=no
AS_IF([test -n "$FC" && test "$FC" != no],
  [AC_MSG_CHECKING([whether $FC can call C as in Fortran 2003])
   AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int next(int *i); int next(int *i) { return ++*i; }]])],
     [mv conftest.$ac_objext conftest_c.$ac_objext])
   sumac_saved_LIBS=$LIBS
   LIBS="conftest_c.$ac_objext $LIBS"
   AC_LANG_PUSH([Fortran])
   AC_LINK_IFELSE([AC_LANG_PROGRAM([], [[
      use, intrinsic :: iso_c_binding
      character(len=:), allocatable :: text]])], [sumac_has_fortran=yes])
   AC_LANG_POP([Fortran])
   LIBS=$sumac_saved_LIBS
   rm -f conftest_c.$ac_objext
   AC_MSG_RESULT([$sumac_has_fortran])])
AS_IF([test "$enable_fortran $sumac_has_fortran" = 'yes no'],
  [AC_MSG_ERROR([--enable-fortran needs a Fortran 2003 compiler: install gfortran, or set FC])])
enable_fortran=$sumac_has_fortran
AS_IF([test $enable_fortran = no], [FC=no])
AS_IF([test "$enable_fortran $ac_cv_fc_compiler_gnu" = 'yes yes'],
  [SUMAC_FCFLAGS='-Wall -Wextra'
   AS_IF([test "$enable_werror" = yes], [SUMAC_FCFLAGS="$SUMAC_FCFLAGS -std=f2003 -Werror"])])
AC_SUBST([SUMAC_FCFLAGS])
AM_CONDITIONAL([FORTRAN], [test $enable_fortran = yes])])

# SUMAC_PKG_CONFIG_FLAGS
# What a program needs beside Sumac itself. Callers of sumac_cl.h use OpenCL, from the folders that
# configure was given. Outside /usr, a program is told where the shared library is.
AC_DEFUN([SUMAC_PKG_CONFIG_FLAGS],
[PC_CFLAGS= PC_LIBS=
for sumac_flag in $CPPFLAGS $LDFLAGS; do
  AS_CASE([$sumac_flag],
    [-I/*], [PC_CFLAGS="$PC_CFLAGS $sumac_flag"],
    [-L/*], [PC_LIBS="$PC_LIBS $sumac_flag"])
done
AS_IF([test "$enable_shared" = no], [PC_LIBS="$PC_LIBS $LIBS"],
  [PC_LIBS="$PC_LIBS -lOpenCL -lm"
   AS_IF([test "$prefix" != /usr], [PC_LIBS="$PC_LIBS -Wl,-rpath,\${libdir}"])])
AC_SUBST([PC_CFLAGS])
AC_SUBST([PC_LIBS])])
