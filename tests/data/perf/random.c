// The shared library of sorter.c.
unsigned next_random(unsigned state) {
  for (int i = 0; i < 2; ++i)
    state = (unsigned)(state * 48271ULL % 2147483647);
  return state;
}
