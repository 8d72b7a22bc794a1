using UnityEngine;

namespace Meshblade
{
    /// <summary>The mouse or the first finger, from whichever input system is on.</summary>
    internal static class PointerState
    {
        public static (Vector2 Position, bool IsDown) Read()
        {
#if ENABLE_INPUT_SYSTEM && MESHBLADE_INPUT_SYSTEM
            var pointer = UnityEngine.InputSystem.Pointer.current;
            return pointer == null ? (new Vector2(-1, -1), false) : (pointer.position.ReadValue(), pointer.press.isPressed);
#else
            return Input.touchCount > 0 ? (Input.GetTouch(0).position, true) : ((Vector2)Input.mousePosition, Input.GetMouseButton(0));
#endif
        }
    }
}
