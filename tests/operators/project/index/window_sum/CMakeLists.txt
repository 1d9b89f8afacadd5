set(UNITS "ascend950")
set(FOLDERS "arch35")
add_modules_sources(OPTYPE window_sum ACLNNTYPE aclnn COMPUTE_UNIT ${UNITS} TILING_DIR ${FOLDERS}
                    DEPENDENCIES window_common)
