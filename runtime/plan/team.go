package plan

// TeamLength is the number of iterations from which an inner loop is worth a team.
const TeamLength = 32
