# The vendor's header names for the high-level API. As in vendor_headers.cmake, each only forwards: to kernel_operator.h
# for a call, and to tiling/tiling_api.h for its host side.
set(activation
    geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax softmaxflash softmaxflashv2 softmaxflashv3 softmaxgrad
    swiglu swish)
set(filter dropout)
set(index arithprogression)
set(math
    acos acosh asin asinh atan atanh axpy bitwise_and bitwise_not bitwise_or bitwise_xor ceil clamp cos cosh cumsum
    digamma erf erfc exp floor fma fmod frac hypot is_finite is_inf is_nan lgamma log logical_and logical_ands logical_not
    logical_or logical_ors logical_xor philox power rint round sign sin sincos sinh tan tanh trunc where xor)
set(normalization
    batchnorm deepnorm groupnorm layernorm layernormgrad layernormgradbeta normalize rmsnorm welfordfinalize)
set(pad broadcast pad)
set(quantization antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize quantize)
set(reduce mean reduce reduce_xor_sum sum)
set(select selectwithbytesmask)
set(sort sort topk)
set(transpose confusion_transpose transdata)

ascsim_forward_headers(kernel_operator.h adv_api/kernel_api lib/kernel_api quantization/ascend_dequant_utils
                       lib/sigmoid/kernel_operator_sigmoid_intf adv_api/reduce/reduce_common adv_api/utils/types)
ascsim_forward_headers(kernel_operator.h adv_api/sort/sort_utils_constants adv_api/sort/topk_utils_constants
                       adv_api/transpose/transdata_common)
foreach(call simple_softmax softmax_flash softmax_flashv2 softmax_grad)
  ascsim_forward_headers(kernel_operator.h adv_api/activation/kernel_operator_${call}_intf
                         lib/activation/kernel_operator_${call}_intf)
endforeach()
ascsim_forward_headers(tiling/tiling_api.h adv_api/tiling_api)
foreach(part tiling tiling_intf tilingdata)
  ascsim_forward_headers(tiling/tiling_api.h adv_api/normalization/layernorm_grad_${part}
                         adv_api/normalization/layernorm_grad_beta_${part})
endforeach()
foreach(family activation filter index math normalization pad quantization reduce select sort transpose)
  foreach(call ${${family}})
    ascsim_forward_headers(kernel_operator.h ${family}/${call} adv_api/${family}/${call} lib/${family}/${call}
                           lib/${family}/kernel_operator_${call}_intf adv_api/${family}/kernel_operator_${call}_intf
                           adv_api/${family}/${call}_utils)
    ascsim_forward_headers(tiling/tiling_api.h adv_api/${family}/${call}_tiling tiling/${family}/${call}_tiling
                           adv_api/${family}/${call}_tiling_intf adv_api/${family}/${call}_tilingdata)
  endforeach()
endforeach()
