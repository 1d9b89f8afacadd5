add_modules_sources(OPTYPE tally ACLNNTYPE aclnn)
add_kernel_sources(KERNEL_SRC count_parts.cpp COMPUTE_UNITS ascend910b AUTO_SYNC false OPTIONS "-DTALLY_STEP=3" "--cce-new")
