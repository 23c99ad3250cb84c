package p

//gokernel:parallel // want `OnlyInALiteral has no loop of its own`
func OnlyInALiteral(x []int) {
	func() {
		for range x {
		}
	}()
}

//gokernel:parallel each // want `from an element to one result`
func NoResult(v int) {}

//gokernel:reduce each // want `combines two values`
func Lopsided(a int, b float64) int { return a }

//gokernel:parallel // want `Untyped is generic`
func Untyped[T any](x []T) {
	for range x {
	}
}

//gokernel:parallel types=int // want `Plain has no type parameters`
func Plain(x []int) {
	for range x {
	}
}

//gokernel:parallel types=int:int,string,missing,int8,int8 // want `takes 1 type arguments` `string does not satisfy` `missing is not a type` `there twice`
func Instances[T ~int | ~int8](x []T) {
	for range x {
	}
}

//gokernel:reduce
func HiddenType(x []int) {
	type total int
	var sum total
	{
		type total string
		for range x { // want `no way to name the type total`
			sum++
		}
	}
}
