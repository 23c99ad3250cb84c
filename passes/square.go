package passes

// A square repeats the combiner 30 times, with several partial results in registers.
const (
	maxSquareWork  = 60
	maxSquareBytes = 32
)

var squareHooks = hookTable{
	"joinsSquare": func(h hook) values { return h.truth(h.joinsSquare()) },
	"joinSquare":  func(hook) values { return nil },
}

// joinsSquare reports whether a group joins the results of its runs in two steps.
func (l *launcher) joinsSquare() bool {
	return l.accumulates() && l.whole && l.length > 1 && l.lanes == maxLanes && !l.canFail() &&
		0 < l.loop.Partial.Size && l.loop.Partial.Size <= maxSquareBytes && workOf(l.combine) <= maxSquareWork
}

// residentGroups is how many groups a GPU's multiprocessor should hold, or 0. Left to itself, the
// assembler saves registers by loading a run in halves, so that each thread waits for memory twice.
func (l *launcher) residentGroups() int {
	const fewBytes = 64 // in a run; six groups leave a thread 40 registers, and four leave it 64
	loaded := l.loadedBytes(l.length)
	switch {
	case !l.staged || l.tables != nil || loaded > 2*fewBytes || !l.inOnePass() && (l.isOrdered() || !l.joinsSquare()):
		return 0
	case loaded <= fewBytes && l.recordBytes() <= 8 && l.loop.Partial.Size <= 16 && !l.canFail():
		return 6
	}
	return 4
}
