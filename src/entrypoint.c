// R looks for its entry point in C; extendr registers the routines.

void R_init_vfoldrobust_extendr(void *dll);
void register_extendr_panic_hook(void);

void R_init_vfoldrobust(void *dll) {
  register_extendr_panic_hook();
  R_init_vfoldrobust_extendr(dll);
}
