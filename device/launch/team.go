package launch

// A team is a group that runs one iteration at a time. Its first lane leads: it alone
// runs the iteration's own code, so all that happens there happens once. At an inner loop
// it stops, and posts a job, whose strands all lanes share. Then it goes on from there.
// The only barriers are the two in Teams, whatever paths the iteration takes.

// The words of the board, in group memory.
const (
	jobWord       = iota // numbered from 1; 0 when the team has no more to do
	strandsWord          // how many the job has
	iterationWord        // whose job it is
	abandonedWord        // not 0 if a strand has failed
	turnWords            // for each lane, the first inner iteration in which it has failed
)

func board(word int) int
func post(word, value int)

// lead runs an iteration from its start or from the end of a job, up to its next job or its end.
func lead(i, j, k int, p *partial, after int) (job, strands int, f failure)

// work runs one strand, and keeps in *turn the number of the inner iteration that it has reached.
func work(job, strand int, turn *int) failure

func leavesPartials() bool

const noTurn = 1<<63 - 1

// Teams runs a loop with inner loops to share. With accumulations, it leaves a partial result for each iteration.
func Teams() {
	startThread()
	p := newPartial()
	n, job := rangeLo()+group(0), 0
	for {
		if lane(0) == 0 {
			advance(n, job, p)
		}
		barrier()
		if n, job = board(iterationWord), board(jobWord); job == 0 {
			return
		}
		turn, f := takeStrands(job)
		barrier()
		if f.status != 0 && isFirst(turn) {
			outcome{n, f}.failed()
		}
	}
}

// advance goes on with iteration n after a job, and with the team's later ones, until it can post the next job.
func advance(n, job int, p *partial) {
	for ; n < rangeHi(); n, job = n+groupCount(0), 0 {
		if job == 0 {
			seed(p)
			beginIteration(n)
		}
		stopped := canFail() && job != 0 && board(abandonedWord) != 0
		if !stopped {
			next, strands, f := proceed(n, job, p)
			if next != 0 {
				post(jobWord, next)
				post(strandsWord, strands)
				post(iterationWord, n)
				post(abandonedWord, 0)
				return
			}
			if stopped = (outcome{n, f}).failed(); !stopped {
				endIteration()
			}
		}
		if leavesPartials() {
			writePartial(n-rangeLo(), p)
		} else if stopped {
			break
		}
	}
	post(jobWord, 0)
	post(iterationWord, n)
}

// proceed leads iteration n past the jobs that have no strands.
func proceed(n, job int, p *partial) (next, strands int, f failure) {
	i, j, k := onAxes(n)
	for {
		if job, strands, f = lead(i, j, k, p, job); job == 0 || strands > 0 {
			return job, strands, f
		}
	}
}

// takeStrands does a lane's share of a job. After a failure it still owes its other strands, which may fail earlier.
func takeStrands(job int) (first int, f failure) {
	first = noTurn
	for strand, strands := lane(0), board(strandsWord); strand < strands; strand += laneCount(0) {
		turn := strand
		if failed := work(job, strand, &turn); failed.status != 0 && turn < first {
			first, f = turn, failed
		}
	}
	if canFail() {
		post(turnWords+lane(0), first)
		if f.status != 0 {
			post(abandonedWord, 1)
		}
	}
	return first, f
}

func isFirst(turn int) bool {
	for other := range laneCount(0) {
		if board(turnWords+other) < turn {
			return false
		}
	}
	return true
}
