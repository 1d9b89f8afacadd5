set(AICPU_FOUND FALSE)
set(AICPU_NOT_FOUND_MESSAGE "ascsim does not model the AI CPU")
