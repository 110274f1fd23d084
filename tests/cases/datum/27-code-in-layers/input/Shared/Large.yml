variables:
  HugePages: true
