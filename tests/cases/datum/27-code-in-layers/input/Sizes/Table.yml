small:
  variables: {Memory: 4}
large:
  variables: {Memory: 64}
