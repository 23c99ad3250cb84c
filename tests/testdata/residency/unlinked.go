// Objects that stubs link to kept values, and take out again, are the program's again.
package unlinked

import (
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

type Job struct{ In, Out int }

type Worker struct {
	Job   *Job
	Total int
}

//gokernel:parallel
func Run(workers []Worker, jobs []*Job) {
	for i := range workers {
		workers[i].Job = jobs[i]
	}
	for i := range workers {
		workers[i].Total += workers[i].Job.In
		workers[i].Job = nil
	}
}

//gokernel:parallel
func Square(jobs []*Job) {
	for _, j := range jobs {
		j.Out = j.In * j.In
	}
}

//gokernel:parallel
func Drain(queue, jobs []*Job) {
	copy(queue, jobs)
	for _, j := range queue {
		j.Out = -j.In
	}
	clear(queue)
}

func newJobs(n int) (jobs []*Job) {
	for i := range n {
		jobs = append(jobs, &Job{In: i})
	}
	return jobs
}

func Check(t *testing.T) {
	const n = 500
	workers, jobs := make([]Worker, n), newJobs(n)
	wantWorkers, wantJobs := make([]Worker, n), newJobs(n)
	kept := gokernel.Keep(workers)
	for step := range 3 {
		jobs[7].In, wantJobs[7].In = step, step
		same.OK(t, RunKernel(t.Context(), workers, jobs))
		same.OK(t, SquareKernel(t.Context(), jobs))
		Run(wantWorkers, wantJobs)
		Square(wantJobs)
		same.Bits(t, jobs, wantJobs)
	}
	same.OK(t, kept.Close())
	same.Bits(t, workers, wantWorkers)

	queue := make([]*Job, n)
	kept = gokernel.Keep(queue)
	same.OK(t, DrainKernel(t.Context(), queue, jobs))
	Drain(make([]*Job, n), wantJobs)
	same.Bits(t, jobs, wantJobs)
	same.OK(t, kept.Close())
}
