using Meshblade.Core;
using UnityEngine;
using Numerics = System.Numerics;

namespace Meshblade
{
    /// <summary>Between Unity's types and those of <c>Meshblade.Core</c>. No axis or winding changes.</summary>
    public static class Conversions
    {
        public static Numerics.Vector3 ToCore(this Vector3 vector) => new Numerics.Vector3(vector.x, vector.y, vector.z);

        public static Vector3 ToUnity(this Numerics.Vector3 vector) => new Vector3(vector.X, vector.Y, vector.Z);

        public static Numerics.Matrix4x4 ToCore(this Matrix4x4 m) =>
            new Numerics.Matrix4x4(m.m00, m.m10, m.m20, m.m30, m.m01, m.m11, m.m21, m.m31, m.m02, m.m12, m.m22, m.m32, m.m03, m.m13, m.m23, m.m33);

        public static Matrix4x4 ToUnity(this Numerics.Matrix4x4 m) =>
            new Matrix4x4(new Vector4(m.M11, m.M12, m.M13, m.M14), new Vector4(m.M21, m.M22, m.M23, m.M24), new Vector4(m.M31, m.M32, m.M33, m.M34), new Vector4(m.M41, m.M42, m.M43, m.M44));

        public static Shape ToShape(this Plane plane) => Shape.Plane(new Numerics.Plane(plane.normal.ToCore(), plane.distance));

        public static View ToView(this Camera camera, float reach = 0) =>
            new View(camera.worldToCameraMatrix.ToCore(), camera.projectionMatrix.ToCore(), new Numerics.Vector2(camera.pixelRect.width, camera.pixelRect.height), reach: reach);

        /// <summary>From a position on the screen, which counts from the bottom, to a pixel of the camera's view.</summary>
        public static Numerics.Vector2 ToPixel(this Camera camera, Vector2 screen) => new Numerics.Vector2(screen.x - camera.pixelRect.x, camera.pixelRect.yMax - screen.y);
    }
}
