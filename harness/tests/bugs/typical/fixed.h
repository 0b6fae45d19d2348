// With --local, each wrong solution here becomes a right one.
#ifdef LOCAL
const bool FIXED = true;
#else
const bool FIXED = false;
#endif
