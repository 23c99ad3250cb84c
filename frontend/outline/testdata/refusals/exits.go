package p

//gokernel:reduce
func UsedAfterBreak(x []int) int {
	sum := 0
	for _, v := range x {
		if v < 0 {
			break // want `line 12 then uses sum`
		}
		sum += v
	}
	return sum
}

//gokernel:reduce
func Returned(x []int) (sum int, ok bool) {
	for _, v := range x {
		switch {
		case v < 0:
			return sum, false // want `then uses sum`
		case v == 0:
			return 0, false
		}
		sum += v
	}
	return sum, true
}

//gokernel:reduce
func NamedResult(x []int) (sum int) {
	for _, v := range x {
		if v < 0 {
			sum = -1
			return
		}
		if v == 0 {
			return // want `then uses sum`
		}
		sum += v
	}
	return sum
}

//gokernel:parallel
func Last(x []int) (last int) {
	for i, v := range x {
		if v < 0 {
			break
		}
		last = i // want `all of them share`
	}
	return last
}

//gokernel:parallel
func TooEarly(rows [][]int) (at int) {
	for _, row := range rows {
		found := false
		for j, v := range row {
			if v == 0 {
				at, found = j, true // want `iterations after the one that leaves the loop may assign at`
				break
			}
		}
		if found {
			break
		}
	}
	return at
}

//gokernel:parallel
func Closure(x []int) (at int) {
	for i, v := range x {
		twice := func() int { return 2 * i }
		if v == 0 {
			at = twice() // want `twice cannot be handed to the host`
			break
		}
	}
	return at
}

//gokernel:parallel
func Maps(shared map[int]int, own []map[int]int) {
	for i := range own {
		private, alias := map[int]int{}, shared
		private[i] = shared[i]
		own[i][0]++
		shared[i] = 1    // want `change the map shared`
		delete(alias, i) // want `change the map alias`
	}
}
