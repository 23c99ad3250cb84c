package units

type Metres int64

type Trip struct {
	Length, Step Metres
	Stops        int
}

var (
	Offset  = 1
	factors = []int{2, 3}
)

func Scale(v int) int { return v*factors[v&1] + Offset }

func SetFactors(f ...int) { factors = f }
