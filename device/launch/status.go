package launch

// failed reports f to the host, in the form that plan.StatusWords describes, if it is a failure.
func failed(iteration int, f failure) bool {
	if f.status == 0 {
		return false
	}
	rank := uint64(iteration) << 16
	offerStatus(0, rank|f.status&0xffff)
	offerStatus(1, rank|f.status>>16)
	offerOperand(2, rank, f.x)
	offerOperand(6, rank, f.y)
	return true
}

func offerOperand(word int, rank, operand uint64) {
	offerStatus(word, rank|operand&0xffff)
	offerStatus(word+1, rank|operand>>16&0xffff)
	offerStatus(word+2, rank|operand>>32&0xffff)
	offerStatus(word+3, rank|operand>>48)
}
