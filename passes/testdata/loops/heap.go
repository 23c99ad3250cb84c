package loops

type Vec struct{ X, Y float64 }

func (v *Vec) Add(w *Vec) *Vec      { return &Vec{v.X + w.X, v.Y + w.Y} }
func (v *Vec) Scale(k float64) *Vec { return &Vec{k * v.X, k * v.Y} }

type scaler interface{ Scale(float64) *Vec }

//gokernel:parallel
func Vectors(out []Vec, wind *Vec) {
	for i := range out {
		var s scaler = out[i].Add(wind)
		twice := func(v *Vec) *Vec { return v.Add(v) }
		out[i] = *twice(s.Scale(0.5))
	}
}

//gokernel:parallel
func Boxes(out []*int) {
	for i := range out {
		out[i] = &i
	}
}

//gokernel:parallel
func Scratch(out []int) {
	for i := range out {
		s := make([]int, i+1)
		s[i/2] = i
		out[i] = s[out[i]]
	}
}

func depth(n *Node) int {
	if n == nil {
		return 0
	}
	return 1 + depth(n.Next)
}

//gokernel:parallel
func Depths(out []int, nodes []Node) {
	for i := range out {
		out[i] = depth(&nodes[i])
	}
}
