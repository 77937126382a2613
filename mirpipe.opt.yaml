---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 1101, Column: 0 }
Function: "duk__dump_func"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%220 = getelementptr inbounds nuw i8, ptr %215, i64 9"
  - String: " from "
  - From: "%bb.25"
  - String: " to "
  - To: "%bb.26"
  - String: ": "
  - Reason: "merging the last 1 of %214, %183 in %221 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 1448, Column: 0 }
Function: "duk__dump_func"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%466 = getelementptr inbounds nuw i8, ptr %454, i64 %450"
  - String: " from "
  - From: "%bb.65"
  - String: " to "
  - To: "%bb.71"
  - String: ": "
  - Reason: "merging the last 1 of %465, %491 in %494 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 6023, Column: 0 }
Function: "duk_push_buffer_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%68 = and i32 %67, -132"
  - String: " from "
  - From: "%bb.14"
  - String: " to "
  - To: "%bb.18"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 6046, Column: 0 }
Function: "duk_push_buffer_raw"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%82 = or i32 %79, 386"
  - String: " from "
  - From: "%bb.17"
  - String: " to "
  - To: "%bb.18"
  - String: ": "
  - Reason: "merging the last 1 of %81, %64, %70 in %83 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 6724, Column: 0 }
Function: "duk_bi_json_stringify_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%126 = and i32 %125, -3"
  - String: " from "
  - From: "%bb.18"
  - String: " to "
  - To: "%bb.19"
  - String: ": "
  - Reason: "merging the last 1 of %120, %115 in %127 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 8791, Column: 0 }
Function: "duk_create_heap"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%50 = or i32 %49, 8192"
  - String: " from "
  - From: "%bb.5"
  - String: " to "
  - To: "%bb.10"
  - String: ": "
  - Reason: "merging the last 1 of %48, %57 in %60 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 8991, Column: 0 }
Function: "duk_create_heap"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr null, ptr %161, align 8, !tbaa !236"
  - String: " from "
  - From: "%bb.29"
  - String: " to "
  - To: "%bb.36"
  - String: ": "
  - Reason: "merging the last 1 of %160, %136 in %216 changes the number of PHIs by 1, for a gain of -2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 9440, Column: 0 }
Function: "duk_heap_free"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_free_hobject(ptr noundef nonnull readonly %0, ptr noundef nonnull %135)"
  - String: " from "
  - From: "%bb.32"
  - String: " to "
  - To: "%bb.36"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 9495, Column: 0 }
Function: "duk_heap_free"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_free_hobject(ptr noundef nonnull readonly %0, ptr noundef nonnull %165)"
  - String: " from "
  - From: "%bb.41"
  - String: " to "
  - To: "%bb.45"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 10172, Column: 0 }
Function: "duk_inspect_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 64, ptr %103, align 4, !tbaa !3"
  - String: " from "
  - From: "%bb.14"
  - String: " to "
  - To: "%bb.24"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 10283, Column: 0 }
Function: "duk_inspect_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %170, ptr %171, align 4, !tbaa !3"
  - String: " from "
  - From: "%bb.29"
  - String: " to "
  - To: "%bb.32"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 10929, Column: 0 }
Function: "duk_hobject_pc2line_query"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%211 = phi i32 [ %119, %187 ], [ %206, %202 ]"
  - String: " from "
  - From: "%bb.34"
  - String: " to "
  - To: "%bb.40"
  - String: ": "
  - Reason: "'phi' is never merged"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 10935, Column: 0 }
Function: "duk_hobject_pc2line_query"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%217 = add i64 %216, %215"
  - String: " from "
  - From: "%bb.34"
  - String: " to "
  - To: "%bb.40"
  - String: ": "
  - Reason: "merging the last 5 of %208, %239 in %249 changes the number of PHIs by 1, for a gain of 2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 11598, Column: 0 }
Function: "duk_heap_mark_and_sweep"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%275 = add i64 %249, 1"
  - String: " from "
  - From: "%bb.64"
  - String: " to "
  - To: "%bb.67"
  - String: ": "
  - Reason: "merging the last 1 of %274, %278 in %280 changes the number of PHIs by -1, for a gain of -2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 11618, Column: 0 }
Function: "duk_heap_mark_and_sweep"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %250, ptr %285, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.68"
  - String: " to "
  - To: "%bb.70"
  - String: ": "
  - Reason: "merging the last 1 of %284, %286 in %287 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 11586, Column: 0 }
Function: "duk_heap_mark_and_sweep"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %250, ptr %10, align 8, !tbaa !145"
  - String: " from "
  - From: "%bb.61"
  - String: " to "
  - To: "%bb.71"
  - String: ": "
  - Reason: "merging the last 1 of %269, %287 in %289 changes the number of PHIs by 2, for a gain of -3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 11692, Column: 0 }
Function: "duk_heap_mark_and_sweep"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_free_hobject(ptr noundef nonnull readonly %0, ptr noundef nonnull %250)"
  - String: " from "
  - From: "%bb.79"
  - String: " to "
  - To: "%bb.83"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 11824, Column: 0 }
Function: "duk_heap_mark_and_sweep"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%408 = getelementptr inbounds nuw i8, ptr %378, i64 8"
  - String: " from "
  - From: "%bb.101"
  - String: " to "
  - To: "%bb.103"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 11825, Column: 0 }
Function: "duk_heap_mark_and_sweep"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %380, ptr %408, align 8, !tbaa !255"
  - String: " from "
  - From: "%bb.101"
  - String: " to "
  - To: "%bb.103"
  - String: ": "
  - Reason: "merging the last 1 of %407, %409 in %417 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 13034, Column: 0 }
Function: "duk_hobject_getprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%596 = load ptr, ptr %595, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.108"
  - String: " to "
  - To: "%bb.109"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 13213, Column: 0 }
Function: "duk_hobject_getprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%715 = load ptr, ptr %714, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.131"
  - String: " to "
  - To: "%bb.132"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 12273, Column: 0 }
Function: "duk_hobject_getprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%93 = load ptr, ptr %92, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.13"
  - String: " to "
  - To: "%bb.14"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 12542, Column: 0 }
Function: "duk_hobject_getprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%271 = load ptr, ptr %270, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.47"
  - String: " to "
  - To: "%bb.48"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 13389, Column: 0 }
Function: "duk_hobject_getprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%833 = load ptr, ptr %832, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.153"
  - String: " to "
  - To: "%bb.154"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 13284, Column: 0 }
Function: "duk_hobject_getprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%759 = load ptr, ptr %758, align 8, !tbaa !78"
  - String: " from "
  - From: "%bb.140"
  - String: " to "
  - To: "%bb.155"
  - String: ": "
  - Reason: "merging the last 2 of %757, %317 in %838 changes the number of PHIs by 0, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 12759, Column: 0 }
Function: "duk_hobject_getprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_hbufobj_push_validated_read(ptr noundef %0, ptr noundef nonnull %322, ptr noundef %422, i32 noundef %397)"
  - String: " from "
  - From: "%bb.73"
  - String: " to "
  - To: "%bb.195"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 14185, Column: 0 }
Function: "duk_push_heapptr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %26, ptr %37, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.9"
  - String: ": "
  - Reason: "merging the last 1 of %36, %34 in %38 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 14899, Column: 0 }
Function: "duk_hobject_delprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%258 = load ptr, ptr %257, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.40"
  - String: " to "
  - To: "%bb.41"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 14805, Column: 0 }
Function: "duk_hobject_delprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%187 = load ptr, ptr %186, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.29"
  - String: " to "
  - To: "%bb.30"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 14737, Column: 0 }
Function: "duk_hobject_delprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%135 = load ptr, ptr %134, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.22"
  - String: " to "
  - To: "%bb.23"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 15126, Column: 0 }
Function: "duk_hobject_delprop"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store ptr %403, ptr %9, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.72"
  - String: " to "
  - To: "%bb.80"
  - String: ": "
  - Reason: "merging the last 3 of %401, %358, %312 in %432 changes the number of PHIs by 1, for a gain of 3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 15766, Column: 0 }
Function: "duk_hobject_hasprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%232 = load ptr, ptr %231, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.31"
  - String: " to "
  - To: "%bb.32"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 15651, Column: 0 }
Function: "duk_hobject_hasprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%146 = load ptr, ptr %145, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.19"
  - String: " to "
  - To: "%bb.20"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 15556, Column: 0 }
Function: "duk_hobject_hasprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%76 = load ptr, ptr %75, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.9"
  - String: " to "
  - To: "%bb.10"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 15774, Column: 0 }
Function: "duk_hobject_hasprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%238 = load ptr, ptr %237, align 8, !tbaa !78"
  - String: " from "
  - From: "%bb.32"
  - String: " to "
  - To: "%bb.34"
  - String: ": "
  - Reason: "merging the last 2 of %233, %164 in %240 changes the number of PHIs by 0, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 16167, Column: 0 }
Function: "duk_hobject_object_get_own_property_descriptor"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%35 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %33, i64 %34"
  - String: " from "
  - From: "%bb.4"
  - String: " to "
  - To: "%bb.5"
  - String: ": "
  - Reason: "merging the last 1 of %32, %28 in %36 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 16374, Column: 0 }
Function: "duk_hobject_object_get_own_property_descriptor"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %167, ptr %165, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.30"
  - String: " to "
  - To: "%bb.43"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 16516, Column: 0 }
Function: "duk_hobject_object_get_own_property_descriptor"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef nonnull %0, ptr noundef nonnull %235) #49"
  - String: " from "
  - From: "%bb.49"
  - String: " to "
  - To: "%bb.50"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 16620, Column: 0 }
Function: "duk_def_prop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%70 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %68, i64 %69"
  - String: " from "
  - From: "%bb.11"
  - String: " to "
  - To: "%bb.12"
  - String: ": "
  - Reason: "merging the last 1 of %67, %63 in %71 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 16702, Column: 0 }
Function: "duk_def_prop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%125 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %123, i64 %124"
  - String: " from "
  - From: "%bb.22"
  - String: " to "
  - To: "%bb.23"
  - String: ": "
  - Reason: "merging the last 1 of %122, %118 in %126 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 18179, Column: 0 }
Function: "duk_hobject_define_property_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 0, ptr %866, align 4, !tbaa !305"
  - String: " from "
  - From: "%bb.176"
  - String: " to "
  - To: "%bb.178"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 18356, Column: 0 }
Function: "duk_hobject_define_property_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %134, ptr %972, align 8, !tbaa !90"
  - String: " from "
  - From: "%bb.204"
  - String: " to "
  - To: "%bb.205"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 18333, Column: 0 }
Function: "duk_hobject_define_property_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef nonnull %0, ptr noundef nonnull %954)"
  - String: " from "
  - From: "%bb.200"
  - String: " to "
  - To: "%bb.205"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 22614, Column: 0 }
Function: "duk_heaphdr_refzero_norz"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %66, ptr %69, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.17"
  - String: " to "
  - To: "%bb.19"
  - String: ": "
  - Reason: "merging the last 1 of %68, %70 in %72 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 22589, Column: 0 }
Function: "duk_heaphdr_refzero_norz"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %53, ptr %55, align 8, !tbaa !255"
  - String: " from "
  - From: "%bb.13"
  - String: " to "
  - To: "%bb.15"
  - String: ": "
  - Reason: "merging the last 1 of %54, %56 in %57 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 22729, Column: 0 }
Function: "duk_heaphdr_refzero_norz"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %128, ptr %131, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.36"
  - String: " to "
  - To: "%bb.38"
  - String: ": "
  - Reason: "merging the last 1 of %130, %132 in %134 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 22690, Column: 0 }
Function: "duk_heaphdr_refzero_norz"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %1, ptr %106, align 8, !tbaa !145"
  - String: " from "
  - From: "%bb.30"
  - String: " to "
  - To: "%bb.43"
  - String: ": "
  - Reason: "merging the last 1 of %111, %122, %121 in %153 changes the number of PHIs by 2, for a gain of -4"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 23255, Column: 0 }
Function: "duk_heaphdr_refzero"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %53, ptr %55, align 8, !tbaa !255"
  - String: " from "
  - From: "%bb.13"
  - String: " to "
  - To: "%bb.15"
  - String: ": "
  - Reason: "merging the last 1 of %54, %56 in %57 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 23284, Column: 0 }
Function: "duk_heaphdr_refzero"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %67, ptr %70, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.18"
  - String: " to "
  - To: "%bb.20"
  - String: ": "
  - Reason: "merging the last 1 of %69, %71 in %73 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 23271, Column: 0 }
Function: "duk_heaphdr_refzero"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__refcount_refzero_hobject(ptr noundef nonnull %4, ptr noundef nonnull %1, i32 noundef 0)"
  - String: " from "
  - From: "%bb.16"
  - String: " to "
  - To: "%bb.25"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 26120, Column: 0 }
Function: "duk_get_length"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%33 = zext i32 %30 to i64"
  - String: " from "
  - From: "%bb.3"
  - String: " to "
  - To: "%bb.37"
  - String: ": "
  - Reason: "merging the last 1 of %32, %91 in %204 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 27394, Column: 0 }
Function: "duk_js_tonumber"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%83 = icmp eq ptr %82, null"
  - String: " from "
  - From: "%bb.15"
  - String: " to "
  - To: "%bb.17"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 27395, Column: 0 }
Function: "duk_js_tonumber"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%84 = select i1 %83, double 0.000000e+00, double 1.000000e+00"
  - String: " from "
  - From: "%bb.15"
  - String: " to "
  - To: "%bb.17"
  - String: ": "
  - Reason: "merging the last 1 of %80, %5 in %88 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 27495, Column: 0 }
Function: "duk__to_int_uint_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%31 = select i1 %30, double %29, double %28"
  - String: " from "
  - From: "%bb.4"
  - String: " to "
  - To: "%bb.5"
  - String: ": "
  - Reason: "merging the last 1 of %26, %23 in %32 changes the number of PHIs by 2, for a gain of -3"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 28138, Column: 0 }
Function: "duk_to_string"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i32 %125, ptr %123, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.23"
  - String: " to "
  - To: "%bb.52"
  - String: ": "
  - Reason: "merging the last 13 of %116, %64, %76, %45, %30 in %279 changes the number of PHIs by 1, for a gain of 49"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 33149, Column: 0 }
Function: "duk_hthread_create_builtin_objects"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 0, ptr %898, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.178"
  - String: " to "
  - To: "%bb.193"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 35597, Column: 0 }
Function: "duk_js_equals_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__to_primitive_helper(ptr noundef %0, i32 noundef -1, i32 noundef 0, i32 noundef 1)"
  - String: " from "
  - From: "%bb.37"
  - String: " to "
  - To: "%bb.40"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 35377, Column: 0 }
Function: "duk_js_equals_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%51 = icmp eq ptr %48, %50"
  - String: " from "
  - From: "%bb.9"
  - String: " to "
  - To: "%bb.46"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 35498, Column: 0 }
Function: "duk_js_equals_helper"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%134 = zext i1 %133 to i32"
  - String: " from "
  - From: "%bb.23"
  - String: " to "
  - To: "%bb.46"
  - String: ": "
  - Reason: "merging the last 1 of %130, %145, %53, %46, %39, %32, %25, %19 in %234 changes the number of PHIs by 0, for a gain of 5"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 35762, Column: 0 }
Function: "duk_strict_equals"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%66 = icmp eq ptr %63, %65"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.11"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 35933, Column: 0 }
Function: "duk_samevalue"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%100 = icmp eq ptr %97, %99"
  - String: " from "
  - From: "%bb.19"
  - String: " to "
  - To: "%bb.22"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 36529, Column: 0 }
Function: "duk_decode_string"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%50 = and i32 %43, 31"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.18"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 36739, Column: 0 }
Function: "duk_map_string"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%70 = and i32 %63, 31"
  - String: " from "
  - From: "%bb.9"
  - String: " to "
  - To: "%bb.19"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 37649, Column: 0 }
Function: "duk_trim"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%56 = and i32 %49, 31"
  - String: " from "
  - From: "%bb.10"
  - String: " to "
  - To: "%bb.20"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 37870, Column: 0 }
Function: "duk_trim"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%188 = and i32 %181, 31"
  - String: " from "
  - From: "%bb.44"
  - String: " to "
  - To: "%bb.54"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 38234, Column: 0 }
Function: "duk_hstring_char_code_at_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%25 = and i32 %18, 31"
  - String: " from "
  - From: "%bb.4"
  - String: " to "
  - To: "%bb.14"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 38380, Column: 0 }
Function: "duk_hstring_char_code_at_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%127 = and i32 %120, 31"
  - String: " from "
  - From: "%bb.26"
  - String: " to "
  - To: "%bb.36"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 38597, Column: 0 }
Function: "duk_bi_date_timeval_to_parts"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%36 = add nsw i32 %35, 1970"
  - String: " from "
  - From: "%bb.3"
  - String: " to "
  - To: "%bb.4"
  - String: ": "
  - Reason: "merging the last 1 of %34, %76 in %37 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 39426, Column: 0 }
Function: "duk_err_create_and_throw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %33, ptr %31, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.5"
  - String: " to "
  - To: "%bb.13"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 39597, Column: 0 }
Function: "duk__dump_string_prop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%81 = getelementptr inbounds nuw i8, ptr %76, i64 8"
  - String: " from "
  - From: "%bb.11"
  - String: " to "
  - To: "%bb.13"
  - String: ": "
  - Reason: "merging the last 1 of %80, %82 in %86 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 40062, Column: 0 }
Function: "duk_hobject_define_property_internal"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%57 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %55, i64 %56"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.34"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 40653, Column: 0 }
Function: "duk__get_own_propdesc_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%200 = select i1 %199, i32 17, i32 16"
  - String: " from "
  - From: "%bb.35"
  - String: " to "
  - To: "%bb.85"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 40660, Column: 0 }
Function: "duk__get_own_propdesc_raw"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i32 -1, ptr %202, align 8, !tbaa !307"
  - String: " from "
  - From: "%bb.35"
  - String: " to "
  - To: "%bb.85"
  - String: ": "
  - Reason: "merging the last 7 of %196, %313, %290, %373, %400 in %416 changes the number of PHIs by 1, for a gain of 25"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 41221, Column: 0 }
Function: "duk_hbufobj_push_validated_read"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%43 = sitofp i32 %42 to double"
  - String: " from "
  - From: "%bb.18"
  - String: " to "
  - To: "%bb.26"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 41209, Column: 0 }
Function: "duk_hbufobj_push_validated_read"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%38 = uitofp i32 %37 to double"
  - String: " from "
  - From: "%bb.15"
  - String: " to "
  - To: "%bb.26"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 41559, Column: 0 }
Function: "duk__getvar_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %39, ptr %16, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.18"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 42130, Column: 0 }
Function: "duk__get_identifier_reference"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "call void @llvm.lifetime.end.p0(ptr nonnull %8) #47"
  - String: " from "
  - From: "%bb.55"
  - String: " to "
  - To: "%bb.61"
  - String: ": "
  - Reason: "a PHI cannot stand for its operand %8"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 42002, Column: 0 }
Function: "duk__get_identifier_reference"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%280 = getelementptr inbounds nuw i8, ptr %278, i64 %279"
  - String: " from "
  - From: "%bb.42"
  - String: " to "
  - To: "%bb.67"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 42177, Column: 0 }
Function: "duk__get_identifier_reference"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i32 %386, ptr %387, align 4, !tbaa !400"
  - String: " from "
  - From: "%bb.62"
  - String: " to "
  - To: "%bb.67"
  - String: ": "
  - Reason: "merging the last 2 of %381, %269, %350 in %397 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 43312, Column: 0 }
Function: "duk_heap_strtable_intern"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %138, ptr %55, align 8, !tbaa !288"
  - String: " from "
  - From: "%bb.29"
  - String: " to "
  - To: "%bb.30"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 43474, Column: 0 }
Function: "duk__strtable_do_intern"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %95, ptr %8, align 8, !tbaa !288"
  - String: " from "
  - From: "%bb.21"
  - String: " to "
  - To: "%bb.22"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 44722, Column: 0 }
Function: "duk__push_string_tval_readable"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef nonnull %0, ptr noundef nonnull %347)"
  - String: " from "
  - From: "%bb.72"
  - String: " to "
  - To: "%bb.77"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 44814, Column: 0 }
Function: "duk__push_hstring_readable_unicode"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%35 = and i32 %28, 31"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.18"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 44962, Column: 0 }
Function: "duk__push_hstring_readable_unicode"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i8 %134, ptr %130, align 1, !tbaa !28"
  - String: " from "
  - From: "%bb.28"
  - String: " to "
  - To: "%bb.43"
  - String: ": "
  - Reason: "merging the last 2 of %123, %206 in %208 changes the number of PHIs by 2, for a gain of -4"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 45227, Column: 0 }
Function: "duk_push_class_string_tval"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%62 = getelementptr inbounds nuw i8, ptr %61, i64 8"
  - String: " from "
  - From: "%bb.12"
  - String: " to "
  - To: "%bb.47"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 45237, Column: 0 }
Function: "duk_push_class_string_tval"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i32 %68, ptr %66, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.12"
  - String: " to "
  - To: "%bb.47"
  - String: ": "
  - Reason: "merging the last 10 of %59, %48, %248 in %258 changes the number of PHIs by 2, for a gain of 14"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 46080, Column: 0 }
Function: "duk_js_push_closure"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %3, ptr %305, align 8, !tbaa !115"
  - String: " from "
  - From: "%bb.53"
  - String: " to "
  - To: "%bb.55"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 46084, Column: 0 }
Function: "duk_js_push_closure"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %308, ptr %306, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.53"
  - String: " to "
  - To: "%bb.55"
  - String: ": "
  - Reason: "merging the last 4 of %303, %309 in %318 changes the number of PHIs by 2, for a gain of -2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 47045, Column: 0 }
Function: "duk__js_compile_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%91 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %89, i64 %90"
  - String: " from "
  - From: "%bb.16"
  - String: " to "
  - To: "%bb.17"
  - String: ": "
  - Reason: "merging the last 1 of %88, %84 in %92 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 47275, Column: 0 }
Function: "duk__init_func_valstack_slots"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%89 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %87, i64 %88"
  - String: " from "
  - From: "%bb.6"
  - String: " to "
  - To: "%bb.7"
  - String: ": "
  - Reason: "merging the last 1 of %86, %82 in %90 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 48400, Column: 0 }
Function: "duk__parse_func_body"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%511 = shl nuw i32 %493, 16"
  - String: " from "
  - From: "%bb.104"
  - String: " to "
  - To: "%bb.106"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 48402, Column: 0 }
Function: "duk__parse_func_body"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%513 = or disjoint i32 %512, 1"
  - String: " from "
  - From: "%bb.104"
  - String: " to "
  - To: "%bb.106"
  - String: ": "
  - Reason: "merging the last 1 of %505, %498 in %516 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 48460, Column: 0 }
Function: "duk__parse_func_body"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%544 = shl nuw i32 %519, 16"
  - String: " from "
  - From: "%bb.114"
  - String: " to "
  - To: "%bb.116"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 48462, Column: 0 }
Function: "duk__parse_func_body"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%546 = or disjoint i32 %545, 1"
  - String: " from "
  - From: "%bb.114"
  - String: " to "
  - To: "%bb.116"
  - String: ": "
  - Reason: "merging the last 1 of %538, %533 in %549 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 48591, Column: 0 }
Function: "duk__parse_func_body"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%616 = shl nuw i32 %560, 16"
  - String: " from "
  - From: "%bb.134"
  - String: " to "
  - To: "%bb.136"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 48593, Column: 0 }
Function: "duk__parse_func_body"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%618 = or disjoint i32 %617, 1"
  - String: " from "
  - From: "%bb.134"
  - String: " to "
  - To: "%bb.136"
  - String: ": "
  - Reason: "merging the last 1 of %610, %605 in %621 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 49327, Column: 0 }
Function: "duk__convert_to_func_template"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%55 = or i32 %46, 524288"
  - String: " from "
  - From: "%bb.13"
  - String: " to "
  - To: "%bb.14"
  - String: ": "
  - Reason: "merging the last 1 of %54, %42 in %56 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 50730, Column: 0 }
Function: "duk__fill_lexer_buffer"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%97 = add nsw i32 %19, %96"
  - String: " from "
  - From: "%bb.20"
  - String: " to "
  - To: "%bb.21"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 51597, Column: 0 }
Function: "duk__advance_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__appendbuffer(ptr noundef nonnull %41, i32 noundef %453)"
  - String: " from "
  - From: "%bb.105"
  - String: " to "
  - To: "%bb.116"
  - String: ": "
  - Reason: "merging the last 1 of %452, %494, %495 in %498 changes the number of PHIs by 1, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 51778, Column: 0 }
Function: "duk__advance_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%564 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %562, i64 %563"
  - String: " from "
  - From: "%bb.131"
  - String: " to "
  - To: "%bb.132"
  - String: ": "
  - Reason: "merging the last 1 of %560, %555 in %565 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 52009, Column: 0 }
Function: "duk__advance_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%700 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %698, i64 %699"
  - String: " from "
  - From: "%bb.166"
  - String: " to "
  - To: "%bb.167"
  - String: ": "
  - Reason: "merging the last 1 of %696, %691 in %701 changes the number of PHIs by 1, for a gain of 0"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 51488, Column: 0 }
Function: "duk__advance_helper"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%404 = select i1 %403, i32 12386, i32 6223"
  - String: " from "
  - From: "%bb.88"
  - String: " to "
  - To: "%bb.232"
  - String: ": "
  - Reason: "merging the last 2 of %400, %393, %386, %381, %363, %329, %324, %315, %302, %307, %287, %292, %251 in %973 changes the number of PHIs by 3, for a gain of 13"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 52744, Column: 0 }
Function: "duk__appendbuffer"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i8 %82, ptr %83, align 1, !tbaa !28"
  - String: " from "
  - From: "%bb.10"
  - String: " to "
  - To: "%bb.11"
  - String: ": "
  - Reason: "merging the last 5 of %62, %49, %39 in %84 changes the number of PHIs by 1, for a gain of 7"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 52784, Column: 0 }
Function: "duk__internbuffer"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%25 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %23, i64 %24"
  - String: " from "
  - From: "%bb.2"
  - String: " to "
  - To: "%bb.3"
  - String: ": "
  - Reason: "merging the last 1 of %21, %16 in %26 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 52838, Column: 0 }
Function: "duk_unicode_is_identifier_part"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "call void @llvm.lifetime.end.p0(ptr nonnull %3) #47"
  - String: " from "
  - From: "%bb.6"
  - String: " to "
  - To: "%bb.12"
  - String: ": "
  - Reason: "a PHI cannot stand for its operand %3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 53211, Column: 0 }
Function: "duk__uni_decode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%139 = add nuw nsw i32 %138, 4365"
  - String: " from "
  - From: "%bb.27"
  - String: " to "
  - To: "%bb.28"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 53288, Column: 0 }
Function: "duk__numconv_parse_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%46 = getelementptr inbounds nuw i8, ptr %31, i64 33"
  - String: " from "
  - From: "%bb.9"
  - String: " to "
  - To: "%bb.10"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 53465, Column: 0 }
Function: "duk__numconv_parse_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%168 = getelementptr inbounds nuw i8, ptr %157, i64 2"
  - String: " from "
  - From: "%bb.31"
  - String: " to "
  - To: "%bb.33"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 53516, Column: 0 }
Function: "duk__numconv_parse_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%202 = add nsw i32 %198, -87"
  - String: " from "
  - From: "%bb.38"
  - String: " to "
  - To: "%bb.40"
  - String: ": "
  - Reason: "merging the last 1 of %201, %179 in %208 changes the number of PHIs by 1, for a gain of -2"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 53315, Column: 0 }
Function: "duk__numconv_parse_raw"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store double 0x7FF0000000000000, ptr %6, align 8, !tbaa !376"
  - String: " from "
  - From: "%bb.14"
  - String: " to "
  - To: "%bb.123"
  - String: ": "
  - Reason: "merging the last 1 of %62, %584, %578, %572, %475, %472 in %590 changes the number of PHIs by 1, for a gain of 2"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 55381, Column: 0 }
Function: "duk__dragon4_prepare"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i32 1, ptr %780, align 4, !tbaa !563"
  - String: " from "
  - From: "%bb.132"
  - String: " to "
  - To: "%bb.133"
  - String: ": "
  - Reason: "merging the last 1 of %776, %626, %502, %302 in %782 changes the number of PHIs by 1, for a gain of 2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 57065, Column: 0 }
Function: "duk__dragon4_generate"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%556 = add i8 %555, 1"
  - String: " from "
  - From: "%bb.112"
  - String: " to "
  - To: "%bb.121"
  - String: ": "
  - Reason: "merging the last 1 of %554, %560 in %583 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 57187, Column: 0 }
Function: "duk__dragon4_ctx_to_double"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%49 = load i32, ptr %4, align 4, !tbaa !587"
  - String: " from "
  - From: "%bb.6"
  - String: " to "
  - To: "%bb.11"
  - String: ": "
  - Reason: "merging the last 1 of %46, %10 in %65 changes the number of PHIs by -1, for a gain of -2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 60089, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1419 = or disjoint i32 %1418, 1"
  - String: " from "
  - From: "%bb.269"
  - String: " to "
  - To: "%bb.270"
  - String: ": "
  - Reason: "merging the last 1 of %1411, %1408 in %1420 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 59396, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1011 = or disjoint i32 %1010, %1009"
  - String: " from "
  - From: "%bb.180"
  - String: " to "
  - To: "%bb.181"
  - String: ": "
  - Reason: "merging the last 1 of %1008, %1000 in %1012 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 58676, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%532 = load i32, ptr %6, align 4, !tbaa !3"
  - String: " from "
  - From: "%bb.99"
  - String: " to "
  - To: "%bb.101"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 58677, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__emit_a_bc(ptr noundef nonnull %0, i32 noundef 0, i32 noundef %532, i32 noundef %480)"
  - String: " from "
  - From: "%bb.99"
  - String: " to "
  - To: "%bb.101"
  - String: ": "
  - Reason: "merging the last 1 of %531, %533 in %535 changes the number of PHIs by 3, for a gain of -8"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 58615, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__emit_a_bc(ptr noundef nonnull %0, i32 noundef 2203, i32 noundef %480, i32 noundef %504)"
  - String: " from "
  - From: "%bb.90"
  - String: " to "
  - To: "%bb.92"
  - String: ": "
  - Reason: "merging the last 1 of %503, %502 in %508 changes the number of PHIs by 3, for a gain of -8"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 58695, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__emit_a_b_c(ptr noundef nonnull %0, i32 noundef 18544, i32 noundef %538, i32 noundef %540, i32 noundef %480)"
  - String: " from "
  - From: "%bb.102"
  - String: " to "
  - To: "%bb.126"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 60677, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i8 1, ptr %1762, align 1, !tbaa !622"
  - String: " from "
  - From: "%bb.349"
  - String: " to "
  - To: "%bb.351"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 60572, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__advance_helper(ptr noundef nonnull %0, i32 noundef -1)"
  - String: " from "
  - From: "%bb.332"
  - String: " to "
  - To: "%bb.354"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 58082, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "call void @llvm.lifetime.end.p0(ptr nonnull %8) #47"
  - String: " from "
  - From: "%bb.32"
  - String: " to "
  - To: "%bb.355"
  - String: ": "
  - Reason: "a PHI cannot stand for its operand %8"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 60568, Column: 0 }
Function: "duk__parse_stmt"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %1708, ptr %1388, align 8, !tbaa !616"
  - String: " from "
  - From: "%bb.331"
  - String: " to "
  - To: "%bb.361"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 62055, Column: 0 }
Function: "duk__lookup_lhs"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i8 1, ptr %137, align 8, !tbaa !633"
  - String: " from "
  - From: "%bb.27"
  - String: " to "
  - To: "%bb.35"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 62208, Column: 0 }
Function: "duk__emit_a_bc"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%61 = shl nuw i32 %49, 16"
  - String: " from "
  - From: "%bb.15"
  - String: " to "
  - To: "%bb.17"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 62231, Column: 0 }
Function: "duk__emit_a_bc"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%78 = or disjoint i32 %77, 1"
  - String: " from "
  - From: "%bb.16"
  - String: " to "
  - To: "%bb.17"
  - String: ": "
  - Reason: "merging the last 1 of %64, %56, %40 in %79 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 62272, Column: 0 }
Function: "duk__emit_a_bc"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%105 = or disjoint i32 %104, 1"
  - String: " from "
  - From: "%bb.21"
  - String: " to "
  - To: "%bb.22"
  - String: ": "
  - Reason: "merging the last 1 of %102, %79, %9 in %106 changes the number of PHIs by 1, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 62658, Column: 0 }
Function: "duk__ivalue_toplain_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%71 = tail call double @pow(double noundef %34, double noundef %36) #47, !tbaa !3"
  - String: " from "
  - From: "%bb.18"
  - String: " to "
  - To: "%bb.19"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 62790, Column: 0 }
Function: "duk__ivalue_toplain_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %140, ptr %141, align 4, !tbaa !603"
  - String: " from "
  - From: "%bb.38"
  - String: " to "
  - To: "%bb.61"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63588, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%371 = or disjoint i32 %370, 1"
  - String: " from "
  - From: "%bb.105"
  - String: " to "
  - To: "%bb.107"
  - String: ": "
  - Reason: "merging the last 1 of %362, %358 in %373 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63516, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%330 = shl nuw i32 %303, 16"
  - String: " from "
  - From: "%bb.93"
  - String: " to "
  - To: "%bb.95"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63518, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%332 = or disjoint i32 %331, 1"
  - String: " from "
  - From: "%bb.93"
  - String: " to "
  - To: "%bb.95"
  - String: ": "
  - Reason: "merging the last 1 of %322, %317 in %334 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63448, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%293 = or disjoint i32 %292, 1"
  - String: " from "
  - From: "%bb.81"
  - String: " to "
  - To: "%bb.83"
  - String: ": "
  - Reason: "merging the last 1 of %284, %278 in %295 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63401, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%266 = shl nuw i32 %2, 16"
  - String: " from "
  - From: "%bb.73"
  - String: " to "
  - To: "%bb.75"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63403, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%268 = or disjoint i32 %267, 1"
  - String: " from "
  - From: "%bb.73"
  - String: " to "
  - To: "%bb.75"
  - String: ": "
  - Reason: "merging the last 1 of %258, %251 in %270 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63195, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%142 = shl nuw i32 %122, 16"
  - String: " from "
  - From: "%bb.39"
  - String: " to "
  - To: "%bb.41"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63197, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%144 = or disjoint i32 %143, 1"
  - String: " from "
  - From: "%bb.39"
  - String: " to "
  - To: "%bb.41"
  - String: ": "
  - Reason: "merging the last 1 of %134, %127 in %147 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63346, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%233 = shl nuw i32 %213, 16"
  - String: " from "
  - From: "%bb.64"
  - String: " to "
  - To: "%bb.66"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63348, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%235 = or disjoint i32 %234, 1"
  - String: " from "
  - From: "%bb.64"
  - String: " to "
  - To: "%bb.66"
  - String: ": "
  - Reason: "merging the last 1 of %225, %218 in %238 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63597, Column: 0 }
Function: "duk__ispec_toregconst_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__emit(ptr noundef nonnull %0, i32 noundef %374)"
  - String: " from "
  - From: "%bb.107"
  - String: " to "
  - To: "%bb.109"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63699, Column: 0 }
Function: "duk__emit_a_b_c"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__emit(ptr noundef %0, i32 noundef %46)"
  - String: " from "
  - From: "%bb.9"
  - String: " to "
  - To: "%bb.16"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63771, Column: 0 }
Function: "duk__emit_a_b_c"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__emit(ptr noundef %0, i32 noundef %91)"
  - String: " from "
  - From: "%bb.20"
  - String: " to "
  - To: "%bb.25"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 63870, Column: 0 }
Function: "duk__emit_a_b_c"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%158 = or disjoint i32 %157, 1"
  - String: " from "
  - From: "%bb.33"
  - String: " to "
  - To: "%bb.34"
  - String: ": "
  - Reason: "merging the last 1 of %154, %147, %141 in %159 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 64038, Column: 0 }
Function: "duk__emit_load_int32"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%43 = shl nuw i32 %31, 16"
  - String: " from "
  - From: "%bb.10"
  - String: " to "
  - To: "%bb.12"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 64065, Column: 0 }
Function: "duk__emit_load_int32"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%63 = or disjoint i32 %62, 1"
  - String: " from "
  - From: "%bb.11"
  - String: " to "
  - To: "%bb.12"
  - String: ": "
  - Reason: "merging the last 1 of %46, %38, %22 in %64 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 64962, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%382 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %380, i64 %381"
  - String: " from "
  - From: "%bb.89"
  - String: " to "
  - To: "%bb.90"
  - String: ": "
  - Reason: "merging the last 1 of %378, %373 in %383 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 64665, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call void @duk_push_true(ptr noundef %85)"
  - String: " from "
  - From: "%bb.50"
  - String: " to "
  - To: "%bb.96"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 64861, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %332, ptr %330, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.74"
  - String: " to "
  - To: "%bb.99"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 65795, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%799 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %797, i64 %798"
  - String: " from "
  - From: "%bb.204"
  - String: " to "
  - To: "%bb.205"
  - String: ": "
  - Reason: "merging the last 1 of %795, %790 in %800 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 65974, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%904 = or disjoint i32 %903, 1"
  - String: " from "
  - From: "%bb.232"
  - String: " to "
  - To: "%bb.234"
  - String: ": "
  - Reason: "merging the last 1 of %897, %893 in %907 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 66073, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %858, ptr %428, align 4, !tbaa !603"
  - String: " from "
  - From: "%bb.243"
  - String: " to "
  - To: "%bb.244"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 66121, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 2, ptr %424, align 4, !tbaa !592"
  - String: " from "
  - From: "%bb.248"
  - String: " to "
  - To: "%bb.257"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 66122, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %979, ptr %437, align 4, !tbaa !603"
  - String: " from "
  - From: "%bb.248"
  - String: " to "
  - To: "%bb.257"
  - String: ": "
  - Reason: "merging the last 1 of %969, %967, %980 in %1017 changes the number of PHIs by 2, for a gain of -4"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 66320, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1067 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %1065, i64 %1066"
  - String: " from "
  - From: "%bb.274"
  - String: " to "
  - To: "%bb.275"
  - String: ": "
  - Reason: "merging the last 1 of %1063, %1058 in %1068 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 65265, Column: 0 }
Function: "duk__expr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%525 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %523, i64 %524"
  - String: " from "
  - From: "%bb.119"
  - String: " to "
  - To: "%bb.120"
  - String: ": "
  - Reason: "merging the last 1 of %521, %516 in %526 changes the number of PHIs by 1, for a gain of 0"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 66252, Column: 0 }
Function: "duk__expr"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i32 %1036, ptr %428, align 4, !tbaa !603"
  - String: " from "
  - From: "%bb.265"
  - String: " to "
  - To: "%bb.291"
  - String: ": "
  - Reason: "merging the last 3 of %1035, %1037, %709, %778, %1131, %615 in %1134 changes the number of PHIs by 1, for a gain of 12"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 67605, Column: 0 }
Function: "duk__nud_object_literal"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%121 = or i32 %118, %43"
  - String: " from "
  - From: "%bb.31"
  - String: " to "
  - To: "%bb.33"
  - String: ": "
  - Reason: "merging the last 1 of %115, %112 in %124 changes the number of PHIs by 1, for a gain of 0"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 67666, Column: 0 }
Function: "duk__nud_object_literal"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%150 = add nuw nsw i32 %61, 1"
  - String: " from "
  - From: "%bb.38"
  - String: " to "
  - To: "%bb.53"
  - String: ": "
  - Reason: "merging the last 6 of %139, %194 in %198 changes the number of PHIs by 0, for a gain of 4"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 68259, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %179, ptr %33, align 4, !tbaa !667"
  - String: " from "
  - From: "%bb.45"
  - String: " to "
  - To: "%bb.70"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 71099, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1888 = add nsw i32 %1861, -7"
  - String: " from "
  - From: "%bb.445"
  - String: " to "
  - To: "%bb.446"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 71164, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1925 = add nsw i32 %1898, -7"
  - String: " from "
  - From: "%bb.459"
  - String: " to "
  - To: "%bb.460"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 70451, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__append_u32(ptr noundef nonnull %0, i32 noundef %1506)"
  - String: " from "
  - From: "%bb.362"
  - String: " to "
  - To: "%bb.428"
  - String: ": "
  - Reason: "merging the last 1 of %1503, %1452, %1354 in %1829 changes the number of PHIs by 1, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 70100, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1283 = add nsw i32 %1256, -7"
  - String: " from "
  - From: "%bb.323"
  - String: " to "
  - To: "%bb.324"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 69300, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%786 = add nsw i32 %679, -7"
  - String: " from "
  - From: "%bb.209"
  - String: " to "
  - To: "%bb.210"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 69416, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%863 = phi ptr [ %860, %855 ], [ %838, %843 ]"
  - String: " from "
  - From: "%bb.223"
  - String: " to "
  - To: "%bb.229"
  - String: ": "
  - Reason: "'phi' is never merged"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 69419, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i8 8, ptr %863, align 1, !tbaa !28"
  - String: " from "
  - From: "%bb.223"
  - String: " to "
  - To: "%bb.229"
  - String: ": "
  - Reason: "merging the last 3 of %862, %884 in %887 changes the number of PHIs by 2, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 69516, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%917 = sub nuw nsw i32 -8, %679"
  - String: " from "
  - From: "%bb.242"
  - String: " to "
  - To: "%bb.243"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 69672, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i8 7, ptr %1017, align 1"
  - String: " from "
  - From: "%bb.260"
  - String: " to "
  - To: "%bb.268"
  - String: ": "
  - Reason: "merging the last 1 of %1022, %1050 in %1051 changes the number of PHIs by 2, for a gain of -3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 69786, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1086 = add nsw i32 %1059, -7"
  - String: " from "
  - From: "%bb.281"
  - String: " to "
  - To: "%bb.282"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 68891, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%536 = add nsw i32 %467, -7"
  - String: " from "
  - From: "%bb.146"
  - String: " to "
  - To: "%bb.147"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 69011, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%606 = add nsw i32 %467, -7"
  - String: " from "
  - From: "%bb.167"
  - String: " to "
  - To: "%bb.168"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 68516, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%303 = add nsw i32 %276, -7"
  - String: " from "
  - From: "%bb.90"
  - String: " to "
  - To: "%bb.91"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 68581, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%340 = add nsw i32 %313, -7"
  - String: " from "
  - From: "%bb.104"
  - String: " to "
  - To: "%bb.105"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 69987, Column: 0 }
Function: "duk__parse_disjunction"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i8 19, ptr %1212, align 1, !tbaa !28"
  - String: " from "
  - From: "%bb.305"
  - String: " to "
  - To: "%bb.430"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 71622, Column: 0 }
Function: "duk__case_transform_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%13 = select i1 %11, i32 %12, i32 %1"
  - String: " from "
  - From: "%bb.2"
  - String: " to "
  - To: "%bb.4"
  - String: ": "
  - Reason: "merging the last 1 of %9, %14 in %19 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 72615, Column: 0 }
Function: "duk__case_transform_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %730, ptr %0, align 8, !tbaa !53"
  - String: " from "
  - From: "%bb.126"
  - String: " to "
  - To: "%bb.127"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 72695, Column: 0 }
Function: "duk_unicode_is_letter"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "call void @llvm.lifetime.end.p0(ptr nonnull %2) #47"
  - String: " from "
  - From: "%bb.10"
  - String: " to "
  - To: "%bb.11"
  - String: ": "
  - Reason: "a PHI cannot stand for its operand %2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 72873, Column: 0 }
Function: "duk_hstring_refzero"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %50, ptr %52, align 8, !tbaa !255"
  - String: " from "
  - From: "%bb.12"
  - String: " to "
  - To: "%bb.14"
  - String: ": "
  - Reason: "merging the last 1 of %51, %53 in %54 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 73810, Column: 0 }
Function: "duk_hobject_putprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%354 = load ptr, ptr %353, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.63"
  - String: " to "
  - To: "%bb.64"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 74100, Column: 0 }
Function: "duk_hobject_putprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%547 = load ptr, ptr %546, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.99"
  - String: " to "
  - To: "%bb.100"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 73407, Column: 0 }
Function: "duk_hobject_putprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%87 = load ptr, ptr %86, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.11"
  - String: " to "
  - To: "%bb.12"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 74132, Column: 0 }
Function: "duk_hobject_putprop"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%568 = load ptr, ptr %567, align 8, !tbaa !78"
  - String: " from "
  - From: "%bb.104"
  - String: " to "
  - To: "%bb.106"
  - String: ": "
  - Reason: "merging the last 2 of %566, %563, %17, %569 in %572 changes the number of PHIs by 0, for a gain of 4"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 74228, Column: 0 }
Function: "duk_hobject_putprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%639 = load ptr, ptr %638, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.114"
  - String: " to "
  - To: "%bb.115"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 74122, Column: 0 }
Function: "duk_hobject_putprop"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%562 = load ptr, ptr %561, align 8, !tbaa !78"
  - String: " from "
  - From: "%bb.102"
  - String: " to "
  - To: "%bb.116"
  - String: ": "
  - Reason: "merging the last 2 of %560, %95, %118 in %644 changes the number of PHIs by 0, for a gain of 2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 74664, Column: 0 }
Function: "duk_hobject_putprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef %0, ptr noundef nonnull %911)"
  - String: " from "
  - From: "%bb.174"
  - String: " to "
  - To: "%bb.198"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 74431, Column: 0 }
Function: "duk_hobject_putprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef nonnull %0, ptr noundef nonnull %758)"
  - String: " from "
  - From: "%bb.140"
  - String: " to "
  - To: "%bb.201"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 74008, Column: 0 }
Function: "duk_hobject_putprop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heap_process_finalize_list(ptr noundef nonnull %476)"
  - String: " from "
  - From: "%bb.89"
  - String: " to "
  - To: "%bb.232"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 75160, Column: 0 }
Function: "duk__push_tval_to_property_key"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%68 = load ptr, ptr %67, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.9"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 75391, Column: 0 }
Function: "duk_to_boolean_top_pop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%32 = icmp ne ptr %31, null"
  - String: " from "
  - From: "%bb.6"
  - String: " to "
  - To: "%bb.8"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 75392, Column: 0 }
Function: "duk_to_boolean_top_pop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%33 = zext i1 %32 to i32"
  - String: " from "
  - From: "%bb.6"
  - String: " to "
  - To: "%bb.8"
  - String: ": "
  - Reason: "merging the last 1 of %29, %21, %34 in %39 changes the number of PHIs by 0, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 76216, Column: 0 }
Function: "duk_hbufobj_validated_write"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%406 = select i1 %405, float 0xC7EFFFFFE0000000, float 0x47EFFFFFE0000000"
  - String: " from "
  - From: "%bb.87"
  - String: " to "
  - To: "%bb.91"
  - String: ": "
  - Reason: "merging the last 2 of %404, %411 in %414 changes the number of PHIs by 1, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 76274, Column: 0 }
Function: "duk_hbufobj_validated_write"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store double %423, ptr %5, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.97"
  - String: " to "
  - To: "%bb.99"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 76878, Column: 0 }
Function: "duk_hobject_refzero_norz"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %12, ptr %15, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.2"
  - String: " to "
  - To: "%bb.4"
  - String: ": "
  - Reason: "merging the last 1 of %14, %16 in %18 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 76955, Column: 0 }
Function: "duk_hobject_refzero_norz"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %1, ptr %53, align 8, !tbaa !145"
  - String: " from "
  - From: "%bb.15"
  - String: " to "
  - To: "%bb.20"
  - String: ": "
  - Reason: "merging the last 1 of %58, %69, %68 in %71 changes the number of PHIs by 2, for a gain of -2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 76999, Column: 0 }
Function: "duk__refcount_refzero_hobject"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %7, ptr %10, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.1"
  - String: " to "
  - To: "%bb.3"
  - String: ": "
  - Reason: "merging the last 1 of %9, %11 in %13 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 77087, Column: 0 }
Function: "duk__refcount_refzero_hobject"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heap_process_finalize_list(ptr noundef nonnull %0)"
  - String: " from "
  - From: "%bb.16"
  - String: " to "
  - To: "%bb.23"
  - String: ": "
  - Reason: "merging the last 1 of %59, %75 in %78 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 77248, Column: 0 }
Function: "duk_heap_process_finalize_list"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %60, ptr %70, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.17"
  - String: " to "
  - To: "%bb.18"
  - String: ": "
  - Reason: "merging the last 1 of %69, %68 in %71 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 77282, Column: 0 }
Function: "duk_heap_process_finalize_list"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %77, ptr %87, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.24"
  - String: " to "
  - To: "%bb.25"
  - String: ": "
  - Reason: "merging the last 1 of %86, %85 in %88 changes the number of PHIs by 1, for a gain of -2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 77637, Column: 0 }
Function: "duk_hobject_refcount_finalize_norz"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef %4, ptr noundef nonnull %188)"
  - String: " from "
  - From: "%bb.47"
  - String: " to "
  - To: "%bb.107"
  - String: ": "
  - Reason: "a PHI cannot stand for its operand @duk_heaphdr_refzero"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 78185, Column: 0 }
Function: "duk_hbuffer_refzero"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %12, ptr %15, align 8, !tbaa !111"
  - String: " from "
  - From: "%bb.2"
  - String: " to "
  - To: "%bb.4"
  - String: ": "
  - Reason: "merging the last 1 of %14, %16 in %18 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 78294, Column: 0 }
Function: "duk__putvar_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef %0, ptr noundef nonnull %38)"
  - String: " from "
  - From: "%bb.7"
  - String: " to "
  - To: "%bb.13"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 78310, Column: 0 }
Function: "duk__putvar_helper"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%50 = call fastcc i32 @duk_hobject_putprop(ptr noundef %0, ptr noundef nonnull %9, ptr noundef nonnull %10, ptr noundef nonnull %8, i32 noundef %5)"
  - String: " from "
  - From: "%bb.9"
  - String: " to "
  - To: "%bb.13"
  - String: ": "
  - Reason: "merging the last 4 of %45, %55 in %61 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79813, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %513, ptr %502, align 1"
  - String: " from "
  - From: "%bb.121"
  - String: " to "
  - To: "%bb.122"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79814, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%514 = getelementptr inbounds nuw i8, ptr %494, i64 5"
  - String: " from "
  - From: "%bb.121"
  - String: " to "
  - To: "%bb.122"
  - String: ": "
  - Reason: "merging the last 1 of %512, %508 in %515 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79384, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %264, ptr %253, align 1"
  - String: " from "
  - From: "%bb.59"
  - String: " to "
  - To: "%bb.60"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79385, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%265 = getelementptr inbounds nuw i8, ptr %249, i64 5"
  - String: " from "
  - From: "%bb.59"
  - String: " to "
  - To: "%bb.60"
  - String: ": "
  - Reason: "merging the last 1 of %263, %259 in %266 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79573, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %378, ptr %367, align 1"
  - String: " from "
  - From: "%bb.86"
  - String: " to "
  - To: "%bb.87"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79574, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%379 = getelementptr inbounds nuw i8, ptr %359, i64 5"
  - String: " from "
  - From: "%bb.86"
  - String: " to "
  - To: "%bb.87"
  - String: ": "
  - Reason: "merging the last 1 of %377, %373 in %380 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79604, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %395, ptr %5, align 8, !tbaa !383"
  - String: " from "
  - From: "%bb.91"
  - String: " to "
  - To: "%bb.108"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79155, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %118, ptr %103, align 1"
  - String: " from "
  - From: "%bb.30"
  - String: " to "
  - To: "%bb.31"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79156, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%119 = getelementptr inbounds nuw i8, ptr %101, i64 5"
  - String: " from "
  - From: "%bb.30"
  - String: " to "
  - To: "%bb.31"
  - String: ": "
  - Reason: "merging the last 1 of %117, %113 in %120 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79093, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %88, ptr %77, align 1"
  - String: " from "
  - From: "%bb.20"
  - String: " to "
  - To: "%bb.21"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79094, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%89 = getelementptr inbounds nuw i8, ptr %69, i64 5"
  - String: " from "
  - From: "%bb.20"
  - String: " to "
  - To: "%bb.21"
  - String: ": "
  - Reason: "merging the last 1 of %87, %83 in %90 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 79908, Column: 0 }
Function: "duk__cbor_encode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %571, ptr %5, align 8, !tbaa !383"
  - String: " from "
  - From: "%bb.133"
  - String: " to "
  - To: "%bb.134"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 80171, Column: 0 }
Function: "duk__cbor_encode_string_top"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %148, ptr %134, align 1"
  - String: " from "
  - From: "%bb.29"
  - String: " to "
  - To: "%bb.30"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 80172, Column: 0 }
Function: "duk__cbor_encode_string_top"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%149 = getelementptr inbounds nuw i8, ptr %126, i64 5"
  - String: " from "
  - From: "%bb.29"
  - String: " to "
  - To: "%bb.30"
  - String: ": "
  - Reason: "merging the last 1 of %146, %141 in %150 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 80004, Column: 0 }
Function: "duk__cbor_encode_string_top"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %38, ptr %36, align 8, !tbaa !383"
  - String: " from "
  - From: "%bb.4"
  - String: " to "
  - To: "%bb.33"
  - String: ": "
  - Reason: "merging the last 1 of %35, %160 in %163 changes the number of PHIs by 2, for a gain of -3"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 80902, Column: 0 }
Function: "duk__cbor_decode_value"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%400 = bitcast i64 %399 to double"
  - String: " from "
  - From: "%bb.91"
  - String: " to "
  - To: "%bb.93"
  - String: ": "
  - Reason: "merging the last 1 of %398, %395, %368, %401 in %426 changes the number of PHIs by 0, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 80989, Column: 0 }
Function: "duk__cbor_decode_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store double %457, ptr %459, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.100"
  - String: " to "
  - To: "%bb.108"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 81103, Column: 0 }
Function: "duk__cbor_decode_push_aival_int"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%40 = zext i16 %38 to i32"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.20"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 81190, Column: 0 }
Function: "duk__cbor_decode_push_aival_int"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store ptr %99, ptr %81, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.18"
  - String: " to "
  - To: "%bb.31"
  - String: ": "
  - Reason: "merging the last 2 of %87, %121, %115, %133 in %136 changes the number of PHIs by 1, for a gain of 5"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 81584, Column: 0 }
Function: "duk__cbor_decode_aival_uint32"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%39 = zext i16 %37 to i32"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.19"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 82335, Column: 0 }
Function: "duk__json_dec_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 3, ptr %187, align 8, !tbaa !26"
  - String: " from "
  - From: "%bb.40"
  - String: " to "
  - To: "%bb.62"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 82458, Column: 0 }
Function: "duk__json_dec_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__json_dec_array(ptr noundef %0)"
  - String: " from "
  - From: "%bb.61"
  - String: " to "
  - To: "%bb.62"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 82809, Column: 0 }
Function: "duk__json_dec_reviver_walk"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%196 = tail call fastcc range(i32 0, 2) i32 @duk__put_prop_shared(ptr noundef nonnull %3, i32 noundef %186, i32 noundef -1)"
  - String: " from "
  - From: "%bb.41"
  - String: " to "
  - To: "%bb.42"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 83464, Column: 0 }
Function: "duk__json_dec_string"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%237 = add nuw nsw i64 %236, %235"
  - String: " from "
  - From: "%bb.39"
  - String: " to "
  - To: "%bb.41"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 84606, Column: 0 }
Function: "duk__json_enc_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef nonnull %4, ptr noundef nonnull %136)"
  - String: " from "
  - From: "%bb.21"
  - String: " to "
  - To: "%bb.27"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 85093, Column: 0 }
Function: "duk__json_enc_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef nonnull %4, ptr noundef nonnull %447)"
  - String: " from "
  - From: "%bb.81"
  - String: " to "
  - To: "%bb.91"
  - String: ": "
  - Reason: "merging the last 1 of %459, %425 in %516 changes the number of PHIs by 1, for a gain of -2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 85772, Column: 0 }
Function: "duk__json_enc_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%910 = load i32, ptr %909, align 4, !tbaa !732"
  - String: " from "
  - From: "%bb.160"
  - String: " to "
  - To: "%bb.161"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 84990, Column: 0 }
Function: "duk__json_enc_value"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__json_enc_buffer_data(ptr noundef nonnull %0, ptr noundef %395, i64 noundef %396)"
  - String: " from "
  - From: "%bb.69"
  - String: " to "
  - To: "%bb.162"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 85825, Column: 0 }
Function: "duk_to_int_clamped_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%34 = select i1 %33, double %32, double %31"
  - String: " from "
  - From: "%bb.4"
  - String: " to "
  - To: "%bb.5"
  - String: ": "
  - Reason: "merging the last 1 of %29, %26 in %35 changes the number of PHIs by 2, for a gain of -3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 86205, Column: 0 }
Function: "duk__json_enc_quote_string"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%168 = and i32 %160, 31"
  - String: " from "
  - From: "%bb.23"
  - String: " to "
  - To: "%bb.33"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 86351, Column: 0 }
Function: "duk__json_enc_quote_string"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%270 = select i1 %269, i64 546091, i64 547925, !prof !38"
  - String: " from "
  - From: "%bb.45"
  - String: " to "
  - To: "%bb.46"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 86106, Column: 0 }
Function: "duk__json_enc_quote_string"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i8 %91, ptr %90, align 1, !tbaa !28"
  - String: " from "
  - From: "%bb.15"
  - String: " to "
  - To: "%bb.63"
  - String: ": "
  - Reason: "merging the last 2 of %89, %85 in %401 changes the number of PHIs by 2, for a gain of -4"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 86805, Column: 0 }
Function: "duk__json_enc_array"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%139 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %137, i64 %138"
  - String: " from "
  - From: "%bb.25"
  - String: " to "
  - To: "%bb.26"
  - String: ": "
  - Reason: "merging the last 1 of %135, %130 in %140 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 87213, Column: 0 }
Function: "duk__json_enc_object"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%249 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %247, i64 %248"
  - String: " from "
  - From: "%bb.45"
  - String: " to "
  - To: "%bb.46"
  - String: ": "
  - Reason: "merging the last 1 of %245, %240 in %250 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 87508, Column: 0 }
Function: "duk__json_enc_buffer_data"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i8 124, ptr %210, align 1, !tbaa !28"
  - String: " from "
  - From: "%bb.18"
  - String: " to "
  - To: "%bb.33"
  - String: ": "
  - Reason: "merging the last 1 of %209, %380 in %384 changes the number of PHIs by 2, for a gain of -3"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 89601, Column: 0 }
Function: "duk_bd_decode_bitpacked_string"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%249 = add nuw nsw i32 %248, %247"
  - String: " from "
  - From: "%bb.48"
  - String: " to "
  - To: "%bb.56"
  - String: ": "
  - Reason: "merging the last 2 of %242, %209, %115 in %279 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 90054, Column: 0 }
Function: "duk__mark_heaphdr"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %252, ptr %10, align 4, !tbaa !751"
  - String: " from "
  - From: "%bb.54"
  - String: " to "
  - To: "%bb.55"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 90929, Column: 0 }
Function: "duk_bd_decode_varuint"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%100 = and i32 %99, 31"
  - String: " from "
  - From: "%bb.18"
  - String: " to "
  - To: "%bb.33"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 91035, Column: 0 }
Function: "duk_bd_decode_varuint"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%167 = add nuw nsw i32 %133, 36"
  - String: " from "
  - From: "%bb.32"
  - String: " to "
  - To: "%bb.33"
  - String: ": "
  - Reason: "merging the last 1 of %166, %95, %63 in %168 changes the number of PHIs by 1, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 92029, Column: 0 }
Function: "duk_bi_array_prototype_concat"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_hobject_define_property_internal_arridx(ptr noundef nonnull %0, ptr noundef %241, i32 noundef %184)"
  - String: " from "
  - From: "%bb.43"
  - String: " to "
  - To: "%bb.54"
  - String: ": "
  - Reason: "merging the last 1 of %244, %279 in %282 changes the number of PHIs by 1, for a gain of -2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 93087, Column: 0 }
Function: "duk_bi_array_prototype_iter_shared"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %372, ptr %25, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.91"
  - String: " to "
  - To: "%bb.99"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 93704, Column: 0 }
Function: "duk_bi_array_prototype_pop"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_put_prop_stridx(ptr noundef nonnull %0, i32 noundef 0, i32 noundef 87)"
  - String: " from "
  - From: "%bb.21"
  - String: " to "
  - To: "%bb.22"
  - String: ": "
  - Reason: "merging the last 1 of %99, %55 in %102 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 95556, Column: 0 }
Function: "duk_bi_array_prototype_splice"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%279 = call fastcc range(i32 0, 2) i32 @duk__put_prop_shared(ptr noundef nonnull %0, i32 noundef %268, i32 noundef -1)"
  - String: " from "
  - From: "%bb.62"
  - String: " to "
  - To: "%bb.68"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 95387, Column: 0 }
Function: "duk_bi_array_prototype_splice"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%179 = call fastcc range(i32 0, 2) i32 @duk__put_prop_shared(ptr noundef nonnull %0, i32 noundef %168, i32 noundef -1)"
  - String: " from "
  - From: "%bb.38"
  - String: " to "
  - To: "%bb.44"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 95958, Column: 0 }
Function: "duk_bi_array_prototype_unshift"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%66 = tail call fastcc range(i32 0, 2) i32 @duk__put_prop_shared(ptr noundef nonnull %0, i32 noundef %55, i32 noundef -1)"
  - String: " from "
  - From: "%bb.15"
  - String: " to "
  - To: "%bb.21"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 96674, Column: 0 }
Function: "duk_bi_buffer_compare_shared"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%73 = load ptr, ptr %72, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.16"
  - String: " to "
  - To: "%bb.24"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 97049, Column: 0 }
Function: "duk_bi_buffer_readfield"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call void @duk_push_int(ptr noundef nonnull %0, i32 noundef %126)"
  - String: " from "
  - From: "%bb.26"
  - String: " to "
  - To: "%bb.49"
  - String: ": "
  - Reason: "a PHI cannot stand for its operand @duk_push_int"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 97871, Column: 0 }
Function: "duk_bi_buffer_writefield"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store double %248, ptr %250, align 1"
  - String: " from "
  - From: "%bb.52"
  - String: " to "
  - To: "%bb.61"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 97956, Column: 0 }
Function: "duk_bi_buffer_writefield"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%304 = add nuw i32 %120, %119"
  - String: " from "
  - From: "%bb.64"
  - String: " to "
  - To: "%bb.71"
  - String: ": "
  - Reason: "merging the last 1 of %303, %315 in %318 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 99495, Column: 0 }
Function: "duk_bi_date_prototype_tostring_shared"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%113 = call i32 (ptr, ptr, ...) @sprintf(ptr noundef nonnull dereferenceable(1) %8, ptr noundef nonnull dereferenceable(1) @.str.199, ptr noundef nonnull %2, i32 noundef %110, i32 noundef %112) #47"
  - String: " from "
  - From: "%bb.15"
  - String: " to "
  - To: "%bb.17"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 99699, Column: 0 }
Function: "duk_bi_duktape_object_dec"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_bi_json_parse_helper(ptr noundef nonnull %0, i32 noundef 1, i32 noundef 2, i32 noundef 8)"
  - String: " from "
  - From: "%bb.12"
  - String: " to "
  - To: "%bb.14"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 99768, Column: 0 }
Function: "duk_bi_duktape_object_enc"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%38 = tail call ptr @duk_base64_encode(ptr noundef nonnull %0, i32 noundef 1)"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.14"
  - String: ": "
  - Reason: "a PHI cannot stand for its operand @duk_base64_encode"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 99788, Column: 0 }
Function: "duk_bi_duktape_object_enc"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_bi_json_stringify_helper(ptr noundef nonnull %0, i32 noundef 1, i32 noundef 2, i32 noundef 3, i32 noundef 9)"
  - String: " from "
  - From: "%bb.12"
  - String: " to "
  - To: "%bb.14"
  - String: ": "
  - Reason: "merging the last 1 of %48, %43 in %50 changes the number of PHIs by 1, for a gain of -2"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 100584, Column: 0 }
Function: "duk_bi_function_constructor"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i32 %65, ptr %63, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.10"
  - String: " to "
  - To: "%bb.20"
  - String: ": "
  - Reason: "merging the last 12 of %56, %41 in %125 changes the number of PHIs by 2, for a gain of 6"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 102021, Column: 0 }
Function: "duk_bi_function_prototype_to_string"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%60 = tail call ptr (ptr, ptr, ...) @duk_push_sprintf(ptr noundef nonnull %0, ptr noundef nonnull @.str.224, ptr noundef nonnull %54)"
  - String: " from "
  - From: "%bb.9"
  - String: " to "
  - To: "%bb.24"
  - String: ": "
  - Reason: "merging the last 1 of %59, %64, %69 in %134 changes the number of PHIs by 1, for a gain of -1"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 103104, Column: 0 }
Function: "duk_bi_native_function_length"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store ptr %39, ptr %27, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.7"
  - String: " to "
  - To: "%bb.8"
  - String: ": "
  - Reason: "merging the last 2 of %33, %19 in %40 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 105303, Column: 0 }
Function: "duk_bi_object_constructor"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call void @duk_to_object(ptr noundef nonnull %0, i32 noundef 0)"
  - String: " from "
  - From: "%bb.5"
  - String: " to "
  - To: "%bb.7"
  - String: ": "
  - Reason: "merging the last 1 of %34, %29 in %37 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 105797, Column: 0 }
Function: "duk_bi_object_constructor_define_property"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %105, ptr %123, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.22"
  - String: " to "
  - To: "%bb.23"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 106572, Column: 0 }
Function: "duk_bi_object_getprototype_shared"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store ptr %38, ptr %32, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.13"
  - String: ": "
  - Reason: "merging the last 2 of %37, %45 in %50 changes the number of PHIs by 1, for a gain of 1"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 106660, Column: 0 }
Function: "duk_bi_object_getprototype_shared"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%84 = getelementptr inbounds nuw i8, ptr %83, i64 32"
  - String: " from "
  - From: "%bb.23"
  - String: " to "
  - To: "%bb.25"
  - String: ": "
  - Reason: "merging the last 1 of %81, %79, %77 in %86 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 106694, Column: 0 }
Function: "duk_bi_object_getprototype_shared"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %102, ptr %100, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.28"
  - String: " to "
  - To: "%bb.32"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 107543, Column: 0 }
Function: "duk_bi_object_setprototype_shared"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store ptr %40, ptr %34, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.8"
  - String: " to "
  - To: "%bb.13"
  - String: ": "
  - Reason: "merging the last 2 of %39, %45 in %50 changes the number of PHIs by 0, for a gain of 2"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 108899, Column: 0 }
Function: "duk_bi_regexp_constructor"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i32 %167, ptr %165, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.38"
  - String: " to "
  - To: "%bb.46"
  - String: ": "
  - Reason: "merging the last 4 of %158, %99 in %185 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 109480, Column: 0 }
Function: "duk_bi_regexp_prototype_shared_getter"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %152, ptr %150, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.28"
  - String: " to "
  - To: "%bb.40"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 110070, Column: 0 }
Function: "duk_bi_string_prototype_caseconv_shared"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%84 = and i32 %77, 31"
  - String: " from "
  - From: "%bb.14"
  - String: " to "
  - To: "%bb.24"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 110422, Column: 0 }
Function: "duk_bi_string_prototype_char_code_at"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store ptr %48, ptr %41, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.11"
  - String: " to "
  - To: "%bb.15"
  - String: ": "
  - Reason: "merging the last 2 of %47, %57 in %60 changes the number of PHIs by 1, for a gain of 1"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 112603, Column: 0 }
Function: "duk_bi_string_prototype_replace"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%752 = getelementptr inbounds nuw i8, ptr %638, i64 2"
  - String: " from "
  - From: "%bb.155"
  - String: " to "
  - To: "%bb.184"
  - String: ": "
  - Reason: "merging the last 1 of %750, %704, %679, %869, %887 in %896 changes the number of PHIs by 1, for a gain of 3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 114085, Column: 0 }
Function: "duk_bi_string_prototype_split"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%599 = tail call fastcc range(i32 0, 2) i32 @duk__put_prop_shared(ptr noundef nonnull %0, i32 noundef 3, i32 noundef -1)"
  - String: " from "
  - From: "%bb.135"
  - String: " to "
  - To: "%bb.142"
  - String: ": "
  - Reason: "merging the last 6 of %595, %72 in %619 changes the number of PHIs by 2, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 115315, Column: 0 }
Function: "duk_bi_textdecoder_prototype_shared_getter"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %67, ptr %69, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.13"
  - String: " to "
  - To: "%bb.17"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 116212, Column: 0 }
Function: "duk_bi_typedarray_buffer_getter"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %80, ptr %78, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.13"
  - String: " to "
  - To: "%bb.14"
  - String: ": "
  - Reason: "merging the last 1 of %75, %22 in %81 changes the number of PHIs by 2, for a gain of -3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 117585, Column: 0 }
Function: "duk__array_qsort"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk__array_sort_swap(ptr noundef %0, i32 noundef %31, i32 noundef %10)"
  - String: " from "
  - From: "%bb.2"
  - String: " to "
  - To: "%bb.3"
  - String: ": "
  - Reason: "merging the last 1 of %8, %55 in %32 changes the number of PHIs by 2, for a gain of -3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 118474, Column: 0 }
Function: "duk__parse_string"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%13 = getelementptr inbounds nuw i8, ptr %1, i64 1"
  - String: " from "
  - From: "%bb.2"
  - String: " to "
  - To: "%bb.3"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 118708, Column: 0 }
Function: "duk__parse_string"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "call void @llvm.lifetime.end.p0(ptr nonnull %5) #47"
  - String: " from "
  - From: "%bb.36"
  - String: " to "
  - To: "%bb.45"
  - String: ": "
  - Reason: "a PHI cannot stand for its operand %5"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 119858, Column: 0 }
Function: "duk__error_getter_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%354 = tail call ptr (ptr, ptr, ...) @duk_push_sprintf(ptr noundef nonnull %0, ptr noundef nonnull @.str.209, ptr noundef nonnull %288, ptr noundef nonnull %303, ptr noundef nonnull %341, ptr noundef nonnull %344, ptr noundef nonnull %347, ptr noundef nonnull %350, ptr noundef nonnull %353)"
  - String: " from "
  - From: "%bb.57"
  - String: " to "
  - To: "%bb.59"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 119925, Column: 0 }
Function: "duk__error_getter_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef nonnull %0, ptr noundef nonnull %385) #49"
  - String: " from "
  - From: "%bb.66"
  - String: " to "
  - To: "%bb.84"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 119943, Column: 0 }
Function: "duk__error_getter_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store double %399, ptr %401, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.69"
  - String: " to "
  - To: "%bb.84"
  - String: ": "
  - Reason: "merging the last 5 of %398, %256 in %463 changes the number of PHIs by 2, for a gain of -1"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 120631, Column: 0 }
Function: "duk__js_instanceof_helper"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%288 = getelementptr inbounds i8, ptr %278, i64 -24"
  - String: " from "
  - From: "%bb.57"
  - String: " to "
  - To: "%bb.58"
  - String: ": "
  - Reason: "merging the last 1 of %287, %285, %283, %281 in %289 changes the number of PHIs by 1, for a gain of 2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 120449, Column: 0 }
Function: "duk__js_instanceof_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%178 = icmp ne ptr %177, null"
  - String: " from "
  - From: "%bb.33"
  - String: " to "
  - To: "%bb.35"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 120450, Column: 0 }
Function: "duk__js_instanceof_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%179 = zext i1 %178 to i32"
  - String: " from "
  - From: "%bb.33"
  - String: " to "
  - To: "%bb.35"
  - String: ": "
  - Reason: "merging the last 1 of %175, %167, %180 in %185 changes the number of PHIs by 0, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 120905, Column: 0 }
Function: "duk__js_instanceof_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heap_process_finalize_list(ptr noundef nonnull %455)"
  - String: " from "
  - From: "%bb.93"
  - String: " to "
  - To: "%bb.96"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 121006, Column: 0 }
Function: "duk__transform_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%63 = and i32 %56, 31"
  - String: " from "
  - From: "%bb.7"
  - String: " to "
  - To: "%bb.17"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 121300, Column: 0 }
Function: "duk__transform_callback_decode_uri"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%97 = and i32 %58, 7"
  - String: " from "
  - From: "%bb.19"
  - String: " to "
  - To: "%bb.20"
  - String: ": "
  - Reason: "merging the last 1 of %96, %92, %88 in %98 changes the number of PHIs by 1, for a gain of 1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 121447, Column: 0 }
Function: "duk__transform_callback_decode_uri"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%208 = tail call fastcc i32 @duk_unicode_encode_xutf8(i32 noundef %185, ptr noundef %32)"
  - String: " from "
  - From: "%bb.36"
  - String: " to "
  - To: "%bb.37"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 121560, Column: 0 }
Function: "duk__transform_callback_decode_uri"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %284, ptr %4, align 8, !tbaa !835"
  - String: " from "
  - From: "%bb.50"
  - String: " to "
  - To: "%bb.52"
  - String: ": "
  - Reason: "merging the last 1 of %277, %209, %81 in %287 changes the number of PHIs by 2, for a gain of -2"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 121679, Column: 0 }
Function: "duk__transform_callback_encode_uri"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%72 = and i32 %65, 31"
  - String: " from "
  - From: "%bb.13"
  - String: " to "
  - To: "%bb.23"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 121823, Column: 0 }
Function: "duk__transform_callback_encode_uri"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%167 = select i1 %166, i32 5, i32 6"
  - String: " from "
  - From: "%bb.37"
  - String: " to "
  - To: "%bb.38"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 122118, Column: 0 }
Function: "duk__transform_callback_escape"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %89, ptr %4, align 8, !tbaa !835"
  - String: " from "
  - From: "%bb.11"
  - String: " to "
  - To: "%bb.13"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 122531, Column: 0 }
Function: "duk__fmin_fixed"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%11 = select i1 %10, double 0.000000e+00, double -0.000000e+00"
  - String: " from "
  - From: "%bb.1"
  - String: " to "
  - To: "%bb.3"
  - String: ": "
  - Reason: "merging the last 1 of %6, %12 in %15 changes the number of PHIs by 2, for a gain of -3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 123289, Column: 0 }
Function: "duk__decode_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i8 -113, ptr %154, align 4, !tbaa !843"
  - String: " from "
  - From: "%bb.39"
  - String: " to "
  - To: "%bb.53"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 123458, Column: 0 }
Function: "duk__decode_helper"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i8 %280, ptr %281, align 1, !tbaa !28"
  - String: " from "
  - From: "%bb.61"
  - String: " to "
  - To: "%bb.62"
  - String: ": "
  - Reason: "merging the last 5 of %260, %235, %245 in %282 changes the number of PHIs by 2, for a gain of 4"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 123736, Column: 0 }
Function: "duk_hobject_prepare_property_descriptor"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%52 = or disjoint i32 %43, 9"
  - String: " from "
  - From: "%bb.9"
  - String: " to "
  - To: "%bb.11"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 123876, Column: 0 }
Function: "duk_hobject_prepare_property_descriptor"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%140 = or i32 %131, 18"
  - String: " from "
  - From: "%bb.29"
  - String: " to "
  - To: "%bb.31"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 123895, Column: 0 }
Function: "duk_hobject_prepare_property_descriptor"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%151 = or i32 %144, 36"
  - String: " from "
  - From: "%bb.33"
  - String: " to "
  - To: "%bb.35"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 124305, Column: 0 }
Function: "duk__regexp_match_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%112 = and i32 %105, 31"
  - String: " from "
  - From: "%bb.13"
  - String: " to "
  - To: "%bb.23"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 124445, Column: 0 }
Function: "duk__regexp_match_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%204 = and i32 %197, 31"
  - String: " from "
  - From: "%bb.36"
  - String: " to "
  - To: "%bb.46"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 125075, Column: 0 }
Function: "duk__regexp_match_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store double %604, ptr %612, align 8, !tbaa !28"
  - String: " from "
  - From: "%bb.122"
  - String: " to "
  - To: "%bb.128"
  - String: ": "
  - Reason: "merging the last 1 of %610, %623 in %626 changes the number of PHIs by 2, for a gain of -3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 127640, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1540 = and i32 %1533, 31"
  - String: " from "
  - From: "%bb.373"
  - String: " to "
  - To: "%bb.383"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 127136, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1203 = and i32 %1196, 31"
  - String: " from "
  - From: "%bb.303"
  - String: " to "
  - To: "%bb.313"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 127274, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1293 = and i32 %1286, 31"
  - String: " from "
  - From: "%bb.326"
  - String: " to "
  - To: "%bb.336"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 126974, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1096 = and i32 %1089, 31"
  - String: " from "
  - From: "%bb.277"
  - String: " to "
  - To: "%bb.287"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 126465, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%766 = and i32 %759, 31"
  - String: " from "
  - From: "%bb.192"
  - String: " to "
  - To: "%bb.202"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 126603, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%856 = and i32 %849, 31"
  - String: " from "
  - From: "%bb.215"
  - String: " to "
  - To: "%bb.225"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 126741, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%946 = and i32 %939, 31"
  - String: " from "
  - From: "%bb.238"
  - String: " to "
  - To: "%bb.248"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 126159, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%564 = and i32 %557, 31"
  - String: " from "
  - From: "%bb.142"
  - String: " to "
  - To: "%bb.152"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 126297, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%654 = and i32 %647, 31"
  - String: " from "
  - From: "%bb.165"
  - String: " to "
  - To: "%bb.175"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 125507, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%157 = and i32 %150, 31"
  - String: " from "
  - From: "%bb.36"
  - String: " to "
  - To: "%bb.46"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 125663, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%259 = and i32 %252, 31"
  - String: " from "
  - From: "%bb.62"
  - String: " to "
  - To: "%bb.72"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 125801, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%349 = and i32 %342, 31"
  - String: " from "
  - From: "%bb.85"
  - String: " to "
  - To: "%bb.95"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 125348, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%57 = and i32 %50, 31"
  - String: " from "
  - From: "%bb.10"
  - String: " to "
  - To: "%bb.20"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 127801, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "call void @llvm.lifetime.end.p0(ptr nonnull %10) #47"
  - String: " from "
  - From: "%bb.399"
  - String: " to "
  - To: "%bb.401"
  - String: ": "
  - Reason: "a PHI cannot stand for its operand %10"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 127580, Column: 0 }
Function: "duk__match_regexp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call fastcc void @duk_heaphdr_refzero(ptr noundef nonnull %1488, ptr noundef nonnull %1494) #49"
  - String: " from "
  - From: "%bb.365"
  - String: " to "
  - To: "%bb.405"
  - String: ": "
  - Reason: "merging the last 1 of %1502, %1522, %1424, %1442 in %1657 changes the number of PHIs by 2, for a gain of -3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 127873, Column: 0 }
Function: "duk__inp_get_cp"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%22 = and i32 %15, 31"
  - String: " from "
  - From: "%bb.5"
  - String: " to "
  - To: "%bb.15"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 128040, Column: 0 }
Function: "duk__bc_get_i32"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%22 = and i32 %15, 31"
  - String: " from "
  - From: "%bb.4"
  - String: " to "
  - To: "%bb.14"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 128525, Column: 0 }
Function: "duk__construct_from_codepoints"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "store i8 %137, ptr %138, align 1, !tbaa !28"
  - String: " from "
  - From: "%bb.21"
  - String: " to "
  - To: "%bb.22"
  - String: ": "
  - Reason: "merging the last 5 of %117, %104, %94 in %139 changes the number of PHIs by 1, for a gain of 7"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 128530, Column: 0 }
Function: "duk__construct_from_codepoints"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%141 = getelementptr inbounds nuw i8, ptr %88, i64 %140"
  - String: " from "
  - From: "%bb.22"
  - String: " to "
  - To: "%bb.40"
  - String: ": "
  - Reason: "merging the last 1 of %139, %227 in %234 changes the number of PHIs by 1, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 129817, Column: 0 }
Function: "duk__handle_call_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %165, ptr %163, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.39"
  - String: " to "
  - To: "%bb.42"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 129706, Column: 0 }
Function: "duk__handle_call_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %106, ptr %104, align 4, !tbaa !56"
  - String: " from "
  - From: "%bb.20"
  - String: " to "
  - To: "%bb.57"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 129714, Column: 0 }
Function: "duk__handle_call_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "tail call void @duk_to_object(ptr noundef nonnull %0, i32 noundef range(i32 -2147483647, -2147483648) %94)"
  - String: " from "
  - From: "%bb.22"
  - String: " to "
  - To: "%bb.57"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 130236, Column: 0 }
Function: "duk__handle_call_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%437 = zext i16 %433 to i64"
  - String: " from "
  - From: "%bb.88"
  - String: " to "
  - To: "%bb.95"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 130240, Column: 0 }
Function: "duk__handle_call_raw"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%441 = add i64 %440, %439"
  - String: " from "
  - From: "%bb.88"
  - String: " to "
  - To: "%bb.95"
  - String: ": "
  - Reason: "merging the last 3 of %428, %447, %472 in %486 changes the number of PHIs by 1, for a gain of 3"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 130499, Column: 0 }
Function: "duk__handle_call_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%616 = getelementptr inbounds nuw %struct.duk_tval_struct, ptr %607, i64 %615"
  - String: " from "
  - From: "%bb.118"
  - String: " to "
  - To: "%bb.146"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 130500, Column: 0 }
Function: "duk__handle_call_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %616, ptr %60, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.118"
  - String: " to "
  - To: "%bb.146"
  - String: ": "
  - Reason: "merging the last 1 of %614, %728 in %733 changes the number of PHIs by 2, for a gain of -5"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 130750, Column: 0 }
Function: "duk__handle_call_raw"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%770 = getelementptr inbounds nuw i8, ptr %506, i64 56"
  - String: " from "
  - From: "%bb.153"
  - String: " to "
  - To: "%bb.155"
  - String: ": "
  - Reason: "merging the last 9 of %763, %771 in %779 changes the number of PHIs by 1, for a gain of 8"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 132045, Column: 0 }
Function: "duk_js_execute_bytecode"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %518, ptr %537, align 8, !tbaa !131"
  - String: " from "
  - From: "%bb.94"
  - String: " to "
  - To: "%bb.28"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 131858, Column: 0 }
Function: "duk_js_execute_bytecode"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %424, ptr %418, align 8, !tbaa !877"
  - String: " from "
  - From: "%bb.73"
  - String: " to "
  - To: "%bb.95"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 133452, Column: 0 }
Function: "duk__handle_specialfuncs_for_call"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store ptr %212, ptr %151, align 8, !tbaa !7"
  - String: " from "
  - From: "%bb.33"
  - String: " to "
  - To: "%bb.102"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 157053, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "call fastcc void @duk__putvar_helper(ptr noundef nonnull %21, ptr noundef %13300, ptr noundef nonnull %12950, ptr noundef %12915, ptr noundef nonnull %13292, i32 noundef range(i32 0, 2) %13298)"
  - String: " from "
  - From: "%bb.2420"
  - String: " to "
  - To: "%bb.2421"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 143803, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%4721 = call double @llvm.copysign.f64(double 0x7FF0000000000000, double %4720)"
  - String: " from "
  - From: "%bb.880"
  - String: " to "
  - To: "%bb.882"
  - String: ": "
  - Reason: "merging the last 1 of %4719, %4715 in %4724 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 143535, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%4555 = call double @llvm.copysign.f64(double 0x7FF0000000000000, double %4554)"
  - String: " from "
  - From: "%bb.844"
  - String: " to "
  - To: "%bb.846"
  - String: ": "
  - Reason: "merging the last 1 of %4553, %4549 in %4558 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 143266, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%4388 = call double @llvm.copysign.f64(double 0x7FF0000000000000, double %4387)"
  - String: " from "
  - From: "%bb.808"
  - String: " to "
  - To: "%bb.810"
  - String: ": "
  - Reason: "merging the last 1 of %4386, %4382 in %4391 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 142997, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%4221 = call double @llvm.copysign.f64(double 0x7FF0000000000000, double %4220)"
  - String: " from "
  - From: "%bb.772"
  - String: " to "
  - To: "%bb.774"
  - String: ": "
  - Reason: "merging the last 1 of %4219, %4215 in %4224 changes the number of PHIs by 0, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 138664, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1474 = icmp eq ptr %1471, %1473"
  - String: " from "
  - From: "%bb.254"
  - String: " to "
  - To: "%bb.257"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 138549, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1398 = icmp eq ptr %1395, %1397"
  - String: " from "
  - From: "%bb.241"
  - String: " to "
  - To: "%bb.244"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 138433, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1321 = icmp eq ptr %1318, %1320"
  - String: " from "
  - From: "%bb.228"
  - String: " to "
  - To: "%bb.231"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 138317, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1244 = icmp eq ptr %1241, %1243"
  - String: " from "
  - From: "%bb.215"
  - String: " to "
  - To: "%bb.218"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 138201, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1167 = icmp eq ptr %1164, %1166"
  - String: " from "
  - From: "%bb.202"
  - String: " to "
  - To: "%bb.205"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 138087, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1092 = icmp eq ptr %1089, %1091"
  - String: " from "
  - From: "%bb.189"
  - String: " to "
  - To: "%bb.192"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 137972, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%1016 = icmp eq ptr %1013, %1015"
  - String: " from "
  - From: "%bb.176"
  - String: " to "
  - To: "%bb.179"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 137857, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%940 = icmp eq ptr %937, %939"
  - String: " from "
  - From: "%bb.163"
  - String: " to "
  - To: "%bb.166"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 137423, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%646 = select i1 %645, i64 57, i64 133"
  - String: " from "
  - From: "%bb.120"
  - String: " to "
  - To: "%bb.123"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 137329, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%590 = select i1 %589, i64 57, i64 133"
  - String: " from "
  - From: "%bb.108"
  - String: " to "
  - To: "%bb.111"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 137031, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%405 = icmp ne ptr %404, null"
  - String: " from "
  - From: "%bb.72"
  - String: " to "
  - To: "%bb.74"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 137032, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%406 = zext i1 %405 to i32"
  - String: " from "
  - From: "%bb.72"
  - String: " to "
  - To: "%bb.74"
  - String: ": "
  - Reason: "merging the last 1 of %402, %394, %407 in %412 changes the number of PHIs by 0, for a gain of 0"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 159124, Column: 0 }
Function: "duk__js_execute_bytecode_inner"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "call fastcc void @duk_heaphdr_refzero(ptr noundef nonnull %21, ptr noundef nonnull %14627)"
  - String: " from "
  - From: "%bb.2662"
  - String: " to "
  - To: "%bb.328"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotProfitable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 159230, Column: 0 }
Function: "duk_js_compare_helper"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%63 = xor i32 %5, 1"
  - String: " from "
  - From: "%bb.13"
  - String: " to "
  - To: "%bb.17"
  - String: ": "
  - Reason: "merging the last 1 of %62, %51, %17 in %71 changes the number of PHIs by 1, for a gain of -1"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 159504, Column: 0 }
Function: "duk__handle_return"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "store i32 %172, ptr %170, align 8, !tbaa !877"
  - String: " from "
  - From: "%bb.29"
  - String: " to "
  - To: "%bb.96"
  - String: ": "
  - Reason: "the instructions differ in type, alignment or attributes"
...
---
!Missed
Pass: "gvn-sink"
Name: "NotMergeable"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 162602, Column: 0 }
Function: "duk__numconv_stringify_raw"
Args:
  - String: "refused"
  - String: " for "
  - Instruction: "%159 = add nsw i32 %2, 2"
  - String: " from "
  - From: "%bb.41"
  - String: " to "
  - To: "%bb.43"
  - String: ": "
  - Reason: "a PHI needs its result apart from the others"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 162780, Column: 0 }
Function: "duk__numconv_stringify_raw"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%272 = sub nsw i32 0, %2"
  - String: " from "
  - From: "%bb.64"
  - String: " to "
  - To: "%bb.67"
  - String: ": "
  - Reason: "merging the last 1 of %271, %273, %275 in %279 changes the number of PHIs by 1, for a gain of 1"
...
---
!Passed
Pass: "gvn-sink"
Name: "Merged"
DebugLoc: { File: "/tmp/c/duktape-x86_64.ll", Line: 162470, Column: 0 }
Function: "duk__numconv_stringify_raw"
Args:
  - String: "applied"
  - String: " for "
  - Instruction: "%83 = load ptr, ptr %82, align 8, !tbaa !80"
  - String: " from "
  - From: "%bb.20"
  - String: " to "
  - To: "%bb.85"
  - String: ": "
  - Reason: "merging the last 4 of %79, %72, %58 in %360 changes the number of PHIs by 0, for a gain of 6"
...
