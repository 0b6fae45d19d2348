s = input()
raise SystemExit(s.count("L") != s.count("R") or s.count("U") != s.count("D"))
