Team: blue
conditions: {Own: true}
