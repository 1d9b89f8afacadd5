add_modules_sources(OPTYPE scaled_add ACLNNTYPE aclnn)
