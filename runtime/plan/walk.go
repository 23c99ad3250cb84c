package plan

// WalkBatch is the most iterations that a light nest's kernel takes at once. It runs best with a RangeWalk that is a multiple of it.
const WalkBatch = 4
