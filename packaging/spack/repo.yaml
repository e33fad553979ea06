repo:
  namespace: gatun
