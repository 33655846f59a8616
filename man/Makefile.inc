dist_man_MANS += man/sumac.7 man/sumac-stock.7 man/sumac_output.3 man/sumac_version.3
dist_man_MANS += man/sumac_plot.3 man/sumac_series.3
EXTRA_DIST += man/functions.awk

# Prints "FUNCTION PAGE" for each function whose page has another name.
list_man_links = (cd $(srcdir) && $(AWK) -f man/functions.awk $(dist_man_MANS)) | \
	$(AWK) '$$1 ".3" != $$2 { print $$1, $$2 }'

install-data-hook:
	$(list_man_links) | while read -r name page; do \
		link='$(DESTDIR)$(man3dir)'/$$name.3; \
		rm -f "$$link" && $(LN_S) "$$page" "$$link" || exit; \
	done

uninstall-local:
	$(list_man_links) | while read -r name page; do \
		rm -f '$(DESTDIR)$(man3dir)'/"$$name.3" || exit; \
	done
